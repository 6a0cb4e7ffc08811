// time_blur THREADS WIDTH HEIGHT REPEATS SPEC...
//
// Prints a line for each blur: its best seconds on interleaved RGB, then on planar RGB.

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <string>

#include "blur/blur.h"
#include "core/stopwatch.h"
#include "core/threads.h"

namespace delray {
namespace {

double best_seconds(const Pixels<const float>& from, const Pixels<float>& to, const Blur& blur,
                    int repeats) {
  double best = 1e30;
  for (int i = 0; i < repeats; ++i) {
    const Stopwatch watch;
    blur_pixels(from, to, blur);
    best = std::min(best, watch.seconds());
  }
  return best;
}

void time_blurs(int width, int height, int repeats, const std::vector<std::string>& specs) {
  Image from(width, height + 1, 3), to(width, height + 1, 3);
  std::minstd_rand random(1);
  std::generate_n(from.row(0, 0), from.stride() * from.height() * 3,
                  [&] { return float(random()) * 0x1p-31f; });
  // A large NumPy array starts 16 bytes into a cache line.
  const auto interleaved = [&](Image& image) {
    return interleaved_pixels(image.row(0, 0) + 4, width, height, 3);
  };
  const auto planar = [&](Image& image) { return pixels_of(image).cropped({0, 0, width, height}); };
  for (const std::string& spec : specs) {
    const Blur blur = parse_blur(spec);
    fmt::print("{:.6f} {:.6f}\n", best_seconds(interleaved(from), interleaved(to), blur, repeats),
               best_seconds(planar(from), planar(to), blur, repeats));
  }
}

}  // namespace
}  // namespace delray

int main(int argc, char** argv) {
  if (argc < 6) {
    fmt::print(stderr, "usage: time_blur THREADS WIDTH HEIGHT REPEATS SPEC...\n");
    return 2;
  }
  delray::with_threads(std::stoi(argv[1]), [&] {
    delray::time_blurs(std::stoi(argv[2]), std::stoi(argv[3]), std::stoi(argv[4]),
                       {argv + 5, argv + argc});
  });
}
