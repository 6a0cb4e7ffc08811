// Which scenes delray 0.1 traced differently.

#include "transport/revision.h"

#include "transport/studio.h"

namespace delray::test {

TEST_CASE("Only scenes that the new rules change count as revised", "[transport]") {
  Studio studio(GENERATE(kUpright, kTurned));
  studio.write("ball.obj", kOctahedron);
  studio.write("leaning.obj", "v -1 0 0\nv 0 0 1\nv 1 0 0\nvn 1 2 0\nf 1//1 2//1 3//1\n");
  const std::string bump = steep_bumps(studio).front();
  const auto is_revised = [&](Primitives primitives, double distance = 3) {
    primitives.push_back(studio.shape("quad", matte("0.5"), {}, Vec3d::all(5)));
    return DELRAY_DISPATCH(is_revised)(
        TestView(studio.scene(primitives, {.eye = Vec3d{0.3, 1, 0.2} * distance, .width = 3})));
  };
  const Vec3d standing{0, 0.5, 0}, floating{0, 1.2, 0};

  CHECK(!is_revised({}));
  CHECK(!is_revised({studio.shape("cube", matte("0.2"), standing)}));
  CHECK(!is_revised({studio.shape("quad", matte("0.5"))}));
  CHECK(!is_revised({studio.shape("sphere", glass(1.5), floating)}));
  CHECK(!is_revised({studio.shape(
      "cube", glass(1.5) + R"(, "int_medium": {"type": "homogeneous", "sigma_a": 1})", floating)}));
  CHECK(!is_revised({studio.shape("ball.obj", R"("smooth": true)", floating)}));
  CHECK(!is_revised({studio.shape("sphere", matte("0.5, " + bump), floating)}));
  CHECK(!is_revised({studio.shape("quad", lamp(R"("hills.pfm")"), floating, face_down(1))}));
  CHECK(!is_revised({studio.shape("cube", veil(0.5), floating, {1, 1e-4, 1})}));

  CHECK(is_revised({studio.shape("quad", matte("0.2"))}));
  CHECK(is_revised({studio.shape("quad", matte("0.2"), {}, face_down(5))}));
  CHECK(is_revised({studio.shape("quad", lamp("1"))}));
  CHECK(is_revised({studio.shape("quad", veil(0.5))}));
  CHECK(is_revised({studio.shape("cube", glass(1.5), standing)}));
  CHECK(is_revised(
      {studio.shape("sphere", glass(1.5), floating), studio.shape("cube", glass(1.33), floating)}));
  CHECK(is_revised({studio.shape("ball.obj", glass(1.5) + R"(, "smooth": true)", floating)}));
  CHECK(is_revised({studio.shape("leaning.obj", R"("smooth": true)", floating)}));
  CHECK(is_revised({studio.shape("cube", veil(0.5), floating, {1, 0.01, 1})}, 500));
}

}  // namespace delray::test
