#include "metrics/compare_files.h"

#include <algorithm>

#include "frame/frame_file.h"
#include "frame/image_output.h"
#include "reconstruct/reconstruct.h"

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

bool have_common_samples(const FrameHeader& a, const FrameHeader& b) {
  const auto is_in_b = [&](const SampleRange& own) {
    return std::ranges::any_of(b.samples, [&](const SampleRange& other) {
      return own.begin < other.end && other.begin < own.end;
    });
  };
  return !a.scene_hash.empty() && a.scene_hash == b.scene_hash && a.seed == b.seed &&
         a.sequence == b.sequence && std::ranges::any_of(a.samples, is_in_b);
}

void voice_doubts(const Picture& test, const Picture& reference, const Notify& notify) {
  const FrameHeader &x = test.header, &r = reference.header;
  if (are_of_different_scenes(x, r)) {
    notify(fmt::format(
        "{} and {} are of different scenes or --set values, and that difference counts as error",
        test.name, reference.name));
  } else if (!same_rules(x, r)) {
    notify(describe_outdated(is_outdated(x, r) ? test.name : reference.name) +
           ", and that difference counts as error");
  }
  if (is_biased(r)) {
    const bool blurred = !r.blurs.empty();
    notify(fmt::format(
        "{} is biased, since it was {}, and so favours images like it: delray reference makes an "
        "unbiased one",
        reference.name, blurred ? "blurred" : "reconstructed by " + r.reconstruction));
  }
  if (have_common_samples(x, r)) {
    notify(
        fmt::format("{} and {} share samples, so the errors come out too low: use another --seed",
                    test.name, reference.name));
  }
}

}  // namespace

Picture read_picture(const std::filesystem::path& path) {
  ImageFile file = read_image_file(path, Orientation::as_shown);
  Picture picture = {path.string(),
                     {},
                     read_layer(path, &Frame::standard_error),
                     file.window,
                     file.display,
                     file.storage != Storage::linear_float,
                     holding_of(path).header};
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

bool are_of_different_scenes(const FrameHeader& a, const FrameHeader& b) {
  return !a.scene_hash.empty() && !b.scene_hash.empty() && a.scene_hash != b.scene_hash;
}

std::optional<double> error_beyond_floor(const FrameHeader& reference,
                                         const CompareOptions& options, double floor,
                                         double corrected) {
  // The estimate is of the plain relMSE alone.
  if (options.epsilon != CompareOptions().epsilon || options.trim > 0) return {};
  const double stated = reference.relmse.value_or(0);
  if (stated < 1.5 * floor || corrected >= 10 * stated) return {};
  return stated;
}

Comparison compare_pictures(Picture test, Picture reference, CompareOptions options,
                            const Notify& notify) {
  Picture &x = test, &r = reference;
  match_windows(x, r);
  options.low_dynamic_range = x.low_dynamic_range && r.low_dynamic_range;
  if (x.low_dynamic_range != r.low_dynamic_range) {
    notify(fmt::format("{} is clipped; that, and a tone curve such as filmic, count as error",
                       x.low_dynamic_range ? x.name : r.name));
  }
  voice_doubts(x, r, notify);
  Comparison comparison = compare(x.image, r.image, options, r.standard_error);
  if (std::ranges::contains(comparison.scores, "relmse_floor", &Score::name)) {
    if (const auto error = error_beyond_floor(r.header, options, comparison["relmse_floor"].value,
                                              comparison["relmse_corrected"].value)) {
      notify(fmt::format(
          "{} has fireflies: its estimated relMSE is {:.3g}, which relmse_floor falls short of, so "
          "relmse_corrected is uncertain by about that much",
          r.name, *error));
    }
  }
  if (comparison.nonfinite_pixels > 0) {
    notify(fmt::format("{} of {} pixels are NaN or infinite, and are left out",
                       comparison.nonfinite_pixels, comparison.pixels));
  }
  return comparison;
}

Comparison compare_files(const std::filesystem::path& test, const std::filesystem::path& reference,
                         const CompareOptions& options, const Notify& notify) {
  check_options(options);
  return compare_pictures(read_picture(test), read_picture(reference), options, notify);
}

void write_maps(const std::filesystem::path& folder, const Comparison& comparison,
                const Guard& guard) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw Error("cannot make the folder {}: {}", folder.string(), error.message());
  const auto file_of = [&](const Score& score) { return folder / (score.name + ".png"); };
  for (const Score& score : comparison.scores) {
    if (!score.map.empty() && guard.is_input(file_of(score))) guard.check(file_of(score));
  }
  Attempts attempts;
  for (const Score& score : comparison.scores) {
    if (!score.map.empty())
      attempts.make([&] { write_png(file_of(score), colored_map(score), {}, guard); });
  }
  attempts.throw_failures();
}

}  // namespace delray
