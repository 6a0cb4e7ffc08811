#include "synthetic.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "reconstruct/reconstruct.h"

namespace delray::test {

Frame synthetic_frame(int width, int height, int spp, float noise, uint32_t seed) {
  Frame frame;
  frame.window = {0, 0, width, height};
  frame.full_width = width;
  frame.full_height = height;
  frame.samples = {{0, spp}};
  frame.seed = seed;
  for (Image* layer : {&frame.color, &frame.primal, &frame.emission, &frame.primal_variance,
                       &frame.dx, &frame.dy, &frame.dx_variance, &frame.dy_variance, &frame.albedo,
                       &frame.normal, &frame.albedo_variance, &frame.normal_variance}) {
    *layer = Image(width, height, 3);
  }
  const auto is_floor = [&](int x, int y) { return 4 * y + x > 3 * height; };
  const auto albedo = [](int c, int x, int y) {
    return (x / 11 + y / 9) % 2 == 0 ? 0.7f - 0.2f * float(c) : 0.25f + 0.05f * float(c);
  };
  const auto truth = [&](int c, int x, int y) {
    const float distance = std::hypot(float(x % 64) - 30, float(y % 64) - 20);
    const float shadow = std::clamp(distance / 5 - 1.5f, 0.3f, 1.0f);
    const float light = 0.6f + 0.3f * std::sin(0.05f * float(x) + 0.03f * float(y));
    return albedo(c, x, y) * shadow * light * (is_floor(x, y) ? 0.5f : 1.0f);
  };
  std::mt19937 engine(seed);
  const auto unit_noise = [&] { return (float(engine() >> 8U) * 0x1p-23f - 1) * std::sqrt(3.0f); };
  const float spread = noise / std::sqrt(float(spp));
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      frame.normal.at(is_floor(x, y) ? 1 : 2, x, y) = 1;
      for (int c = 0; c < 3; ++c) {
        const float value = truth(c, x, y);
        const auto sample = [&](Image& layer, Image& variance, float mean, float deviation) {
          layer.at(c, x, y) = mean + deviation * unit_noise();
          variance.at(c, x, y) = deviation * deviation;
        };
        frame.albedo.at(c, x, y) = albedo(c, x, y);
        frame.emission.at(c, x, y) = x == 3 && y == 2 ? 20 : 0;
        frame.color.at(c, x, y) = value + frame.emission.at(c, x, y);
        sample(frame.primal, frame.primal_variance, value, spread * value);
        sample(frame.dx, frame.dx_variance, truth(c, x + 1, y) - value, spread * value / 4);
        sample(frame.dy, frame.dy_variance, truth(c, x, y + 1) - value, spread * value / 4);
      }
    }
  }
  return frame;
}

Image reconstructed(Frame frame, const std::string& spec) {
  reconstruct(frame, parse_reconstruction(spec), {});
  return std::move(frame.color);
}

double relative_mse(const Image& image, const Image& truth) {
  double sum = 0;
  for (int c = 0; c < 3; ++c) {
    for (int y = 0; y < truth.height(); ++y) {
      for (int x = 0; x < truth.width(); ++x) {
        const double value = truth.at(c, x, y), error = image.at(c, x, y) - value;
        sum += error * error / (value * value + 0.01);
      }
    }
  }
  return sum / (3.0 * truth.width() * truth.height());
}

double largest_difference(const Image& a, const Image& b, float factor_of_b) {
  double largest = 0;
  for (int c = 0; c < a.channels(); ++c) {
    for (int y = 0; y < a.height(); ++y) {
      for (int x = 0; x < a.width(); ++x) {
        const double difference = std::abs(a.at(c, x, y) - factor_of_b * b.at(c, x, y));
        if (std::isnan(difference)) return std::numeric_limits<double>::infinity();
        largest = std::max(largest, difference);
      }
    }
  }
  return largest;
}

}  // namespace delray::test
