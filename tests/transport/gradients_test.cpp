// Gradients, and the mixed primal, must agree with plain path tracing.

#include <numeric>

#include "shading/materials.h"
#include "transport/traced.h"

namespace delray::test {
namespace {

// Stratified samples have no honest variance of their own, so it comes from independent batches.
constexpr int kBatches = 40, kSpp = 128;
// Student's t with 39 degrees of freedom exceeds this once in 2 million tries, and there are 5000.
constexpr double kLimit = 6;
// There is only one gain to a scene, so its limit is lower. It is measured until the planted bias
// is twice the limit, which makes a miss as rare as a false alarm.
constexpr double kGainLimit = 5, kPlantedBias = 0.03;
constexpr int kMostBatches = 30 * kBatches;

using Values = std::vector<double>;

double grey(const Image& image, int x, int y) {
  return (double(image.at(0, x, y)) + image.at(1, x, y) + image.at(2, x, y)) / 3;
}

Values pixels_of(const Image& image) {
  Values pixels;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) pixels.push_back(grey(image, x, y));
  }
  return pixels;
}

// A value for each edge between two pixels.
template <class Across, class Down>
Values edges_of(const Image& image, Across across, Down down) {
  Values edges;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      if (x + 1 < image.width()) edges.push_back(across(x, y));
      if (y + 1 < image.height()) edges.push_back(down(x, y));
    }
  }
  return edges;
}

Values differences_of(const Image& image) {
  return edges_of(
      image, [&](int x, int y) { return grey(image, x + 1, y) - grey(image, x, y); },
      [&](int x, int y) { return grey(image, x, y + 1) - grey(image, x, y); });
}

Values gradients_of(const Frame& frame) {
  return edges_of(
      frame.primal, [&](int x, int y) { return grey(frame.dx, x, y); },
      [&](int x, int y) { return grey(frame.dy, x, y); });
}

double weighted_sum(const Values& weights, const Values& values) {
  return std::inner_product(weights.begin(), weights.end(), values.begin(), 0.0);
}

struct Estimate {
  explicit Estimate(const Values& batches) {
    const auto count = double(batches.size());
    mean = std::accumulate(batches.begin(), batches.end(), 0.0) / count;
    for (const double value : batches) variance += std::pow(value - mean, 2) / (count - 1) / count;
  }

  // How many standard errors it is from zero.
  double score() const { return mean == 0 ? 0 : std::abs(mean) / std::sqrt(variance); }

  double mean = 0, variance = 0;
};

// Estimates of the same values with shifts and without, by batch.
struct Rivals {
  void add(Values with_shifts, Values without) {
    shifted.push_back(std::move(with_shifts));
    plain.push_back(std::move(without));
  }

  // The errors of a weighted sum. `gain` plants a bias.
  Estimate error(const Values& weights, double gain = 1) const {
    Values errors;
    for (size_t batch = 0; batch < plain.size(); ++batch) {
      errors.push_back(gain * weighted_sum(weights, shifted[batch]) -
                       weighted_sum(weights, plain[batch]));
    }
    return Estimate(errors);
  }

  double worst_single_score() const {
    double worst = 0;
    for (size_t i = 0; i < plain[0].size(); ++i) {
      Values only_one(plain[0].size());
      only_one[i] = 1;
      worst = std::max(worst, error(only_one).score());
    }
    return worst;
  }

  std::vector<Values> shifted, plain;
};

// The weights of the sum that shows a common factor best: each value over its variance. They are
// scaled so that the values sum to 1.
Values gain_weights(const std::vector<Values>& batches) {
  Values means, variances;
  for (size_t i = 0; i < batches[0].size(); ++i) {
    Values column;
    for (const Values& batch : batches) column.push_back(batch[i]);
    const Estimate estimate(column);
    means.push_back(estimate.mean);
    variances.push_back(estimate.variance);
  }
  // A value that looks quiet may only have missed its outliers.
  const double floor = 0.3 * Estimate(variances).mean;
  Values weights;
  for (size_t i = 0; i < means.size(); ++i) weights.push_back(means[i] / (variances[i] + floor));
  const double total = weighted_sum(weights, means);
  for (double& weight : weights) weight /= total;
  return weights;
}

void check_sum(const Rivals& rivals, const Values& weights, double limit) {
  CHECK(rivals.error(weights).score() < limit);
  CHECK(rivals.error(weights, 1 - kPlantedBias).score() > limit);
  CHECK(rivals.error(weights, 1 + kPlantedBias).score() > limit);
}

void check_agreement(TestScene scene) {
  const TestView view(std::move(scene));
  // Paired with their own base paths, shifted estimates share much of their noise.
  Rivals edges, pixels, paired_edges, paired_pixels;
  const auto trace_pair = [&] {
    const Frame frame = traced(view, tracing(true, paired_edges.plain.size()), kSpp);
    paired_edges.add(gradients_of(frame), differences_of(frame.primal));
    paired_pixels.add(pixels_of(frame.mixed_primal), pixels_of(frame.primal));
  };
  for (int batch = 0; batch < kBatches; ++batch) {
    trace_pair();
    const Frame plain = traced(view, tracing(false, kMostBatches + batch), 2 * kSpp);
    edges.add(paired_edges.shifted.back(), differences_of(plain.primal));
    pixels.add(paired_pixels.shifted.back(), pixels_of(plain.primal));
  }
  CHECK(edges.worst_single_score() < kLimit);
  CHECK(pixels.worst_single_score() < kLimit);

  // Sums over the picture find a bias too faint for any one value. Their weights come from samples
  // of their own.
  const Values contrast =
      differences_of(traced(view, tracing(false, kMostBatches + kBatches), 4 * kSpp).primal);
  const Values brightness(pixels.plain[0].size(), 1);
  CHECK(edges.error(contrast).score() < kLimit);
  CHECK(edges.error(contrast, 1.15).score() > kLimit);
  CHECK(pixels.error(brightness).score() < kLimit);

  const Values gain = gain_weights(edges.plain);
  while (std::sqrt(paired_edges.error(gain).variance) > kPlantedBias / (2 * kGainLimit)) {
    REQUIRE(paired_edges.plain.size() < kMostBatches);
    trace_pair();
  }
  check_sum(paired_edges, gain, kGainLimit);
  check_sum(paired_pixels, brightness, kLimit);
}

const char* const kGlossy = R"({"type": "rough_plastic", "albedo": 0.5, "roughness": 0.15})";

}  // namespace

TEST_CASE("Gradients are unbiased for each material", "[transport][long]") {
  std::vector<std::string> materials = spread_materials();
  for (const std::string& material : delta_materials()) materials.push_back(material);
  materials.emplace_back(R"({"type": "dielectric"}, "int_medium": "ink")");
  materials.emplace_back(R"({"type": "rough_dielectric", "roughness": 0.3}, "int_medium": "ink")");
  materials.emplace_back(R"({"type": "forward"}, "int_medium": "ink")");
  materials.emplace_back(R"({"type": "lambert", "bump": {"type": "bitmap", "file": "map.pfm"}})");
  materials.emplace_back(R"({"type": "rough_dielectric", "roughness": 0.3, "bump": "map.pfm"})");
  // Roughness on both sides of the threshold for reconnection.
  materials.emplace_back(R"({"type": "rough_conductor", "roughness":
      {"type": "checker", "on_color": 0.02, "off_color": 0.4, "res_u": 5, "res_v": 5}})");
  SceneFolder folder;
  folder.write_pfm("map.pfm", 3, {0, 0.1f, 0.05f, 0.1f, 0, 0.02f, 0, 0.08f, 0.1f});
  for (const std::string& material : materials) {
    CAPTURE(material);
    check_agreement(folder.load(corner_scene(material, std::string(kLamp) + "," + kSky)));
  }
}

TEST_CASE("Gradients are unbiased for each light", "[transport][long]") {
  SceneFolder folder;
  folder.write_pfm("map.pfm", 4, {1, 0, 3, 1, 6, 1, 0.2f, 2, 0, 0, 1, 4});
  folder.write("lamp.obj", "v -1 2 0\nv 1 2.2 0\nv 0 2 1.5\nv 1.5 1.8 1\nf 1 2 3\nf 2 4 3\n");
  for (const std::string lights : {
           R"({"type": "quad", "emission": "map.pfm", "bsdf": "wall",
               "transform": {"position": [0, 1.5, 0.5], "rotation": [180, 0, 0]}})",
           R"({"type": "quad", "emission": 3, "bsdf": {"type": "forward"},
               "transform": {"position": [0, 1.5, 0.5], "rotation": [180, 0, 0]}},
              {"type": "infinite_sphere", "emission": 1})",
           R"({"type": "disk", "emission": 9, "cone_angle": 50,
               "transform": {"position": [0, 2.5, 0.5], "rotation": [180, 0, 0]}})",
           R"({"type": "sphere", "emission": 9,
               "transform": {"position": [-0.3, 1.9, 1], "scale": 0.4}})",
           R"({"type": "cube", "emission": 9, "transform": {"position": [0, 2.4, 1]}})",
           R"({"type": "mesh", "file": "lamp.obj", "emission": 4})",
           R"({"type": "point", "power": 30, "transform": {"position": [0.5, 2, 1.5]}})",
           R"({"type": "infinite_sphere", "emission": "map.pfm"})",
           R"({"type": "infinite_sphere_cap", "emission": 9, "cap_angle": 15,
               "transform": {"rotation": [30, 0, 0]}})",
       }) {
    CAPTURE(lights);
    check_agreement(folder.load(corner_scene(kGlossy, lights)));
  }
}

TEST_CASE("Gradients are unbiased under each setting", "[transport][long]") {
  for (const std::vector<std::string>& settings : std::vector<std::vector<std::string>>{
           {"camera.type=thinlens", "camera.aperture_size=0.2", "camera.focus_distance=2"},
           {"camera.type=thinlens", "camera.aperture_size=0.3", "camera.focus_distance=3",
            "camera.cateye=0.1"},
           {"camera.resolution=[35,2]"},
           {"integrator.max_bounces=2"},
           {"integrator.max_bounces=3"},
           {"integrator.min_bounces=2"},
           {"integrator.enable_two_sided_shading=false"},
           {"integrator.enable_consistency_checks=true"},
       }) {
    CAPTURE(settings);
    check_agreement(
        SceneFolder().load(corner_scene(kGlossy, std::string(kLamp) + "," + kSky), settings));
  }
}

}  // namespace delray::test
