#include "shading/bsdf.h"

#include "shading/bsdfs/fresnel.h"
#include "shading/chi_square.h"
#include "shading/materials.h"
#include "support/scene_folder.h"

namespace delray::test {
namespace {

using namespace portable;

struct Sheet {
  explicit Sheet(const std::string& material)
      : scene(SceneFolder().load_primitives(R"({"type": "quad", "bsdf": )" + material + "}")),
        table(scene.materials, scene.textures) {}

  Bsdf<Float> bsdf(float pick) const {
    return bsdf_at(table, scene.surfaces[0].material, {0.5f, 0.5f}, pick);
  }
  BsdfSample draw(const Vec& wo, Random& random) const {
    const Bsdf<Float> picked = bsdf(random.next());
    const float lobe = random.next();
    return sample(table, picked, wo, lobe, random.pair(), fold);
  }
  // Over the parts of a mixture, whose ratios are multiples of a fifth.
  template <class Part>
  auto mean_of(const Vec& wo, const Vec& wi, Part part) const {
    const bool mixed = scene.materials[scene.surfaces[0].material].kind == MaterialKind::mixed;
    const int picks = mixed ? 5 : 1;
    decltype(value_of(part(BsdfValue<Float>()))) sum{};
    for (int i = 0; i < picks; ++i) {
      sum +=
          value_of(part(evaluate(table, bsdf((float(i) + 0.5f) / 5), wo, wi, fold))) / float(picks);
    }
    return sum;
  }
  double albedo(const Vec& wo) const {
    constexpr int kSamples = 20000;
    Random random(3);
    double sum = 0;
    for (int i = 0; i < kSamples; ++i) sum += value_of(largest(draw(wo, random).weight));
    return sum / kSamples;
  }
  DirectionTest density_test(const Vec& wo) const {
    return {[&](Random& random) -> std::optional<Vec3f> {
              const BsdfSample next = draw(wo, random);
              if (any(has(next.flags, kDeltaLobe)) || !any(is_lit(next.weight))) return {};
              return value_of(next.wi);
            },
            [&](Vec3f wi) {
              return mean_of(wo, Vec::from(wi), [](const auto& value) { return value.pdf(); });
            }};
  }

  TestScene scene;
  MaterialTable table;
  Fold fold;
};

Vec at_angle(float radians) {
  return {0.8f * std::sin(radians), 0.6f * std::sin(radians), std::cos(radians)};
}

}  // namespace

TEST_CASE("Each BSDF samples its own density", "[shading][long]") {
  for (const std::string& material : spread_materials()) {
    const Sheet sheet(material);
    const bool has_inside = material.contains("rough_dielectric");
    for (const float angle : {0.45f, 1.25f, 2.6f}) {
      if (angle > 2 && !has_inside) continue;
      CAPTURE(material, angle);
      const DirectionTest test = sheet.density_test(at_angle(angle));
      CHECK(test.passes());
      CHECK_FALSE(test.passes(0.1));
    }
  }
}

TEST_CASE("A folded BSDF samples its own density, and keeps its albedo", "[shading]") {
  for (const char* material :
       {R"({"type": "lambert"})", R"({"type": "rough_conductor", "roughness": 0.3})",
        R"({"type": "rough_dielectric", "roughness": 0.35})"}) {
    CAPTURE(material);
    Sheet sheet(material);
    const Vec wo = at_angle(0.9f);
    const double albedo = sheet.albedo(wo);
    sheet.fold = {Mask::filled(true), at_angle(0.6f)};
    const DirectionTest test = sheet.density_test(wo);
    CHECK(test.passes());
    CHECK_FALSE(test.passes(0.1));
    CHECK(sheet.albedo(wo) == Approx(albedo).epsilon(0.005));
  }
}

TEST_CASE("Reflection is reciprocal", "[shading]") {
  const Vec a = at_angle(0.4f), b = mirrored(at_angle(0.55f));
  for (const std::string& material : spread_materials()) {
    CAPTURE(material);
    const Sheet sheet(material);
    const auto value = [&](const Vec& wo, const Vec& wi) {
      return sheet.mean_of(wo, wi, [](const auto& both) { return both.total(); }) / value_of(wi.z);
    };
    CHECK(mean(value(a, b)) > 0);
    CHECK(near(value(a, b), value(b, a), 1e-4f * length(value(a, b))));
  }
}

TEST_CASE("No BSDF makes energy", "[shading]") {
  std::vector<std::string> materials = spread_materials();
  for (const std::string& material : delta_materials()) materials.push_back(material);
  for (const std::string& material : materials) {
    for (const float angle : {0.0f, 0.8f, 1.4f}) {
      CAPTURE(material, angle);
      CHECK(Sheet(material).albedo(at_angle(angle)) < 1.01);
    }
  }
}

TEST_CASE("Grazing directions give finite values", "[shading]") {
  Random random(1);
  for (const std::string& material : spread_materials()) {
    const Sheet sheet(material);
    for (const Vec& wo : {Vec{1.0f, 0.0f, 0.0f}, Vec{1.0f, 0.0f, 1e-12f}, Vec{0.0f, 0.0f, 1.0f}}) {
      CAPTURE(material, value_of(wo.z));
      for (const Vec& wi : {wo, -wo, mirrored(wo), Vec{0.0f, 1.0f, 0.0f}}) {
        CHECK(std::isfinite(mean(
            sheet.mean_of(wo, wi, [](const auto& value) { return value.total() + value.pdf(); }))));
      }
      CHECK(std::isfinite(mean(value_of(sheet.draw(wo, random).weight))));
    }
  }
}

TEST_CASE("Fresnel terms have their closed forms", "[shading]") {
  CHECK(value_of(dielectric_fresnel(1 / 1.5f, 1.0f).reflectance) == Approx(0.04));
  CHECK(value_of(dielectric_fresnel(1.5f, 0.5f).reflectance) == 1);
  CHECK(value_of(dielectric_fresnel(1 / 1.5f, std::cos(std::atan(1.5f))).p) < 1e-10);
  CHECK(value_of(conductor_fresnel(0.2f, 3.0f, 1.0f)) == Approx((0.64 + 9) / (1.44 + 9)));
  CHECK(value_of(conductor_fresnel(1.5f, 0.0f, 0.3f)) ==
        Approx(value_of(dielectric_fresnel(1 / 1.5f, 0.3f).reflectance)));
}

}  // namespace delray::test
