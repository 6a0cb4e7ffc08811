#include "frame/frame_file.h"
#include "frame/image_output.h"
#include "image/exr.h"
#include "support/catch.h"
#include "support/scratch.h"
#include "synthetic.h"

namespace delray::test {
namespace {

TEST_CASE("reconstruct gives the library's image from a saved frame", "[reconstruct]") {
  const Scratch scratch;
  const Frame frame = synthetic_frame(37, 23, 8);
  write_frame(scratch / "frame.exr", frame);
  const Outcome outcome =
      scratch.delray({"reconstruct", "frame.exr", "--method", "filtered:levels=3",
                      "--intermediates", "-o", "frame.exr", "-o", "out.png"});
  REQUIRE(outcome.status == 0);
  const Frame result = read_frame(scratch / "frame.exr");
  CHECK(largest_difference(result.color, reconstructed(frame, "filtered:levels=3")) < 1e-6);
  CHECK(largest_difference(result.dx, frame.dx) == 0);
  CHECK(result.extra_layers.contains("stage_level2_result"));
  CHECK(exists(scratch / "out.png"));

  CHECK(scratch.delray({"reconstruct", "frame.exr", "--method", "l3", "-o", "a.exr"}).status == 2);
  CHECK(
      scratch.delray({"reconstruct", "frame.exr", "--layers", "color", "-o", "frame.exr"}).status ==
      2);
  CHECK_THAT(scratch.delray({"reconstruct", "frame.exr", "--prior", "nlm", "-o", "a.exr"}).err,
             ContainsSubstring("prior must be oidn or regression"));
  CHECK(scratch.delray({"reconstruct", "absent.exr", "-o", "a.exr"}).status == 1);
  CHECK(scratch.delray({"reconstruct", "-o", "a.exr"}).status == 2);
}

TEST_CASE("reconstruct takes separate buffers, and names what is missing", "[reconstruct]") {
  const Scratch scratch;
  Frame frame = synthetic_frame(37, 23, 8);
  frame.emission = {};
  write_image(scratch / "primal.pfm", frame.primal);
  write_image(scratch / "dx.exr", frame.dx);
  write_image(scratch / "dy.pfm", frame.dy);
  write_image(scratch / "variance.exr", frame.primal_variance);
  write_image(scratch / "albedo.exr", frame.albedo);
  write_image(scratch / "small.exr", Image(3, 2, 3));
  ExrPart part;
  part.window = part.display = frame.window;
  write_exr(scratch / "normal.exr", part,
            {{"N.X", &frame.normal, 0}, {"N.Y", &frame.normal, 1}, {"N.Z", &frame.normal, 2}});

  std::vector<std::string> given = {"reconstruct", "-o",   "out.exr", "--primal",
                                    "primal.pfm",  "--dx", "dx.exr"};
  const auto run = [&](const std::vector<std::string>& more) {
    std::vector<std::string> arguments = given;
    arguments.insert(arguments.end(), more.begin(), more.end());
    return scratch.delray(arguments);
  };
  CHECK_THAT(run({"--method", "l2"}).err, ContainsSubstring("missing: dy"));
  CHECK_THAT(run({"--method", "l2", "--dy", "small.exr"}).err, ContainsSubstring("dy is 3x2"));
  CHECK(run({"--method", "l2", "--dy", "dy.pfm", "-o", "dx.exr"}).status == 2);
  REQUIRE(run({"--method", "l2", "--dy", "dy.pfm"}).status == 0);
  CHECK(largest_difference(read_image(scratch / "out.exr"), reconstructed(frame, "l2")) < 1e-6);

  given.insert(given.end(), {"--dy", "dy.pfm", "--method", "filtered"});
  CHECK_THAT(run({}).err, ContainsSubstring("missing: primal_variance, albedo, normal"));
  given.insert(given.end(), {"--primal-variance", "variance.exr", "--albedo", "albedo.exr",
                             "--normal", "normal.exr"});
  CHECK_THAT(run({}).err, ContainsSubstring("spp"));
  REQUIRE(run({"--spp", "8"}).status == 0);
  CHECK(largest_difference(read_image(scratch / "out.exr"), reconstructed(frame, "filtered")) <
        1e-6);
}

}  // namespace
}  // namespace delray::test
