#include "metrics/compare_files.h"

#include <algorithm>

#include "image/frame_file.h"
#include "image/image_file.h"

namespace delray {
namespace {

bool same_size(const Window& a, const Window& b) {
  return a.width == b.width && a.height == b.height;
}

std::string describe(const Picture& picture) {
  const Window &window = picture.window, &display = picture.display;
  const std::string whole = fmt::format("{}x{}", display.width, display.height);
  if (window == display) return fmt::format("{} is {}", picture.name, whole);
  return fmt::format("{} is the crop {},{},{},{} of {}", picture.name, window.x, window.y,
                     window.width, window.height, whole);
}

void cut(Picture& picture, const Window& part) {
  for (Image* image : {&picture.image, &picture.standard_error}) {
    if (image->empty()) continue;
    Image result(part.width, part.height, image->channels());
    for (int c = 0; c < result.channels(); ++c) {
      for (int y = 0; y < part.height; ++y) {
        std::copy_n(image->row(c, part.y - picture.window.y + y) + (part.x - picture.window.x),
                    part.width, result.row(c, y));
      }
    }
    *image = std::move(result);
  }
  picture.window = part;
}

}  // namespace

Picture read_picture(const std::filesystem::path& path) {
  ImageFile file = read_image_file(path, Orientation::as_shown);
  Picture picture = {path.string(), {},           read_extra_layer(path, "standard_error"),
                     file.window,   file.display, file.storage != Storage::linear_float};
  picture.image = linear_image(std::move(file));
  return picture;
}

void match_windows(Picture& a, Picture& b) {
  if (a.window == b.window) return;
  // A crop that was saved as a PFM or a PNG no longer says where it lay.
  const bool both_placed = a.window != a.display && b.window != b.display;
  if (same_size(a.window, b.window) && !both_placed && a.display != b.display) return;
  const Window common = intersection(a.window, b.window);
  if (a.display != b.display || (common != a.window && common != b.window)) {
    throw Error("{}, but {}", describe(a), describe(b));
  }
  cut(common == a.window ? b : a, common);
}

Comparison compare_files(const std::filesystem::path& test, const std::filesystem::path& reference,
                         CompareOptions options, const Notify& notify) {
  check_options(options);
  Picture x = read_picture(test), r = read_picture(reference);
  match_windows(x, r);
  options.low_dynamic_range = x.low_dynamic_range && r.low_dynamic_range;
  if (x.low_dynamic_range != r.low_dynamic_range) {
    notify(fmt::format("{} is clipped and taken as sRGB; any other tone curve counts as error",
                       x.low_dynamic_range ? x.name : r.name));
  }
  Comparison comparison = compare(x.image, r.image, options, r.standard_error);
  if (comparison.nonfinite_pixels > 0) {
    notify(fmt::format("{} of {} pixels are NaN or infinite, and are left out",
                       comparison.nonfinite_pixels, comparison.pixels));
  }
  return comparison;
}

void write_maps(const std::filesystem::path& folder, const Comparison& comparison) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw Error("cannot make the folder {}: {}", folder.string(), error.message());
  for (const Score& score : comparison.scores) {
    if (!score.map.empty()) write_png(folder / (score.name + ".png"), colored_map(score));
  }
}

}  // namespace delray
