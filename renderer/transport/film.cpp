#include "transport/film.h"

#include "core/threads.h"

namespace delray {
namespace {

size_t area(const Window& window) { return size_t(window.width) * window.height; }

void set_pixel(Image& image, int x, int y, const Vec3d& value) {
  for (int channel = 0; channel < 3; ++channel) image.at(channel, x, y) = float(value[channel]);
}

}  // namespace

void Film::Moments::add(const Vec3f& value) {
  const Vec3d wide = Vec3d::from(value);
  sum += wide;
  squares += wide * wide;
}

Film::Film(const Window& region, bool gradients, std::vector<std::vector<int>> coverage_layers,
           int coverage_count)
    : region_(region),
      memory_(area(region) * sizeof(Pixel)),
      gradient_memory_(gradients ? ZeroedBlock(area(region) * sizeof(GradientPixel))
                                 : ZeroedBlock()),
      pixels_(memory_.as<Pixel>()),
      gradient_pixels_(gradient_memory_.as<GradientPixel>()),
      coverage_layers_(std::move(coverage_layers)),
      coverage_(coverage_count) {
  for (std::vector<uint32_t>& layer : coverage_) layer.resize(area(region));
}

void Film::add_sample(int x, int y, const Vec3f& radiance, const Guides<float>& guides) {
  Pixel& pixel = pixels_[index(x, y)];
  pixel.primal.add(radiance);
  pixel.albedo.add(guides.albedo);
  pixel.normal.add(guides.normal);
  pixel.emission += Vec3d::from(guides.emission);
  pixel.depth += guides.depth;
  if (coverage_.empty() || guides.surface == kNone) return;
  for (const int layer : coverage_layers_[guides.surface]) ++coverage_[layer][index(x, y)];
}

void Film::add_edge(int x, int y, Side side, const EdgeEstimate& forward,
                    const EdgeEstimate& backward) {
  const Vec3f here = forward.kept + backward.offset, there = backward.kept + forward.offset;
  GradientPixel& pixel = gradient_pixels_[index(x, y)];
  pixel.differences[side].add(there - here);
  pixel.mixed += Vec3d::from(here);
  gradient_pixels_[index(x + kSideSteps[side].x, y + kSideSteps[side].y)].mixed +=
      Vec3d::from(there);
}

std::vector<Image> Film::develop(int64_t spp, double unit, Frame& frame) const {
  const Window window = frame.window;
  for (const Layer& layer : kLayerTable) {
    if (!layer.is_traced(gradient_pixels_ != nullptr)) continue;
    frame.*layer.image = Image(window.width, window.height, layer.channels());
  }
  std::vector<Image> coverage(coverage_.size(), Image(window.width, window.height, 1));

  const auto count = double(spp);
  parallel_for(window.height, [&](int y) {
    for (int x = 0; x < window.width; ++x) {
      const auto set_moments = [&](const Moments& moments, Image& means, Image& variances) {
        const Vec3d mean = moments.sum / count;
        const Vec3d spread = (moments.squares / count - mean * mean) / (count - 1);
        set_pixel(means, x, y, mean);
        set_pixel(variances, x, y,
                  spp == 1 ? mean * mean
                           : Vec3d{std::max(spread.x, 0.0), std::max(spread.y, 0.0),
                                   std::max(spread.z, 0.0)});
      };
      const int full_x = window.x + x, full_y = window.y + y;
      const size_t at = index(full_x, full_y);
      const Pixel& pixel = pixels_[at];
      set_moments(pixel.primal, frame.primal, frame.primal_variance);
      set_moments(pixel.albedo, frame.albedo, frame.albedo_variance);
      set_moments(pixel.normal, frame.normal, frame.normal_variance);
      set_pixel(frame.emission, x, y, pixel.emission / count);
      frame.depth.at(0, x, y) = float(unit * pixel.depth / count);
      for (size_t i = 0; i < coverage.size(); ++i) {
        coverage[i].at(0, x, y) = float(coverage_[i][at] / count);
      }
      if (gradient_pixels_ == nullptr) continue;

      const GradientPixel& gradient = gradient_pixels_[at];
      set_moments(gradient.differences[kRight], frame.dx, frame.dx_variance);
      set_moments(gradient.differences[kDown], frame.dy, frame.dy_variance);
      const int edges = int(full_x > 0) + int(full_x + 1 < frame.full_width) + int(full_y > 0) +
                        int(full_y + 1 < frame.full_height);
      set_pixel(frame.mixed_primal, x, y,
                edges > 0 ? gradient.mixed / (count * edges) : pixel.primal.sum / count);
    }
  });
  return coverage;
}

}  // namespace delray
