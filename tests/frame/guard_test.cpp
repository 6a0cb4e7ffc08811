#include "frame/guard.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "core/files.h"
#include "frame/frame_file.h"
#include "image/image_file.h"
#include "support/catch.h"
#include "support/scratch.h"

namespace {
const std::function<void(int)>* on_sync = nullptr;
}

// Takes the C library's place, so that a test can see when files are synced.
extern "C" int fsync(
    int descriptor) {  // NOLINT(readability-inconsistent-declaration-parameter-name)
  if (on_sync != nullptr) (*on_sync)(descriptor);
  return int(syscall(SYS_fsync, descriptor));
}

namespace delray::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE("A failed write leaves the old file and nothing else", "[frame]") {
  const Scratch scratch;
  const auto path = scratch.write("kept", "old");
  CHECK_THROWS(Guard().write(path, [](std::ofstream& out) {
    out << "half";
    throw Error("stopped");
  }));
  CHECK(read_file(path) == "old");
  CHECK(std::distance(fs::directory_iterator(scratch / ""), {}) == 1);
  CHECK_THROWS_WITH(Guard().check(scratch / "absent/file"), ContainsSubstring("absent/file"));
}

TEST_CASE("A draft is synced before the rename, and the folder after it", "[frame]") {
  const Scratch scratch;
  const auto path = scratch.write("file", "old");
  std::vector<std::string> seen;
  const std::function<void(int)> watch = [&](int descriptor) {
    const fs::path synced = fmt::format("/proc/self/fd/{}", descriptor);
    seen.push_back((fs::is_directory(synced) ? "folder" : read_file(synced)) + ", " +
                   read_file(path));
  };
  on_sync = &watch;
  Guard().write_text(path, "new");
  on_sync = nullptr;
  CHECK(seen == std::vector<std::string>{"new, old", "folder, new"});
}

TEST_CASE("Drafts of one file have names of their own", "[frame]") {
  const Scratch scratch;
  const Target target(scratch / "file");
  CHECK(Draft(target).path() != Draft(target).path());
}

TEST_CASE("Free space must hold a file that is written again twice over", "[frame]") {
  const Scratch scratch;
  const auto free = double(fs::space(scratch / "").available);
  CHECK_NOTHROW(require_room({{scratch / "a", 0.7 * free}}));
  CHECK_THROWS_WITH(require_room({{scratch / "a", 0.7 * free, true}}),
                    ContainsSubstring("free space"));
  CHECK_THROWS_WITH(require_room({{scratch / "a", 0.7 * free}, {scratch / "new/b", 0.7 * free}}),
                    ContainsSubstring("new/b"));
}

TEST_CASE("The size of an output is known beforehand", "[frame]") {
  const Scratch scratch;
  Frame frame;
  frame.window = {0, 0, frame.full_width = GENERATE(1, 300), frame.full_height = 200};
  frame.color = frame.primal = Image(frame.window.width, frame.window.height, 3);
  for (const char* name : {"a.exr", "a.pfm"}) {
    write_output(scratch / name, frame);
    const double ratio =
        output_bytes(name, frame.window, 6) / double(fs::file_size(scratch / name));
    CHECK((ratio >= 1 && ratio < 1.15));
  }
}

}  // namespace
}  // namespace delray::test
