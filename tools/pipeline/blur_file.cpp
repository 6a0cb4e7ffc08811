#include "pipeline/blur_file.h"

#include "blur/blur.h"
#include "core/allowance.h"
#include "frame/frame_file.h"
#include "frame/image_output.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

// Beside the image, a blur takes its result and up to two more copies.
void require_resources(const BlurRequest& request, const Image& image, int exr_channels) {
  const Window window = {0, 0, image.width(), image.height()};
  require_memory(Image::bytes(window, 3 * image.channels() + 3),
                 fmt::format("blurring {}", request.input.string()));
  require_room_for(request.outputs, window, exr_channels);
}

void write_each(const BlurRequest& request, const std::function<void(const fs::path&)>& write) {
  Attempts attempts;
  for (const fs::path& output : request.outputs) attempts.make([&] { write(output); });
  attempts.throw_failures();
}

void blur_frame_file(const BlurRequest& request, const std::vector<Blur>& blurs,
                     const Guard& guard) {
  Frame frame = read_frame(request.input);
  require_resources(request, frame.color, count_channels(request.input));
  for (const Blur& blur : blurs) blur_frame(frame, blur);
  frame.blurs.append_range(request.specs);
  // A blurred reference must not pass for one.
  frame.standard_error = {};
  frame.relmse.reset();
  write_each(request, [&](const fs::path& path) { write_output(path, frame, Layers::all, guard); });
}

void blur_image_file(const BlurRequest& request, const std::vector<Blur>& blurs,
                     const Guard& guard) {
  ImageFile file = read_image_file(request.input, Orientation::as_shown);
  const WriteOptions options = {.png_bits = file.storage == Storage::encoded_16_bit ? 16 : 8,
                                .window = file.window,
                                .display = file.display,
                                .png_gamma = file.png_gamma};
  Image image = linear_image(std::move(file));
  require_resources(request, image, image.channels());
  for (const Blur& blur : blurs) blur_image(image, blur, options.window, options.display);
  write_each(request, [&](const fs::path& path) { write_image(path, image, options, guard); });
}

}  // namespace

void blur_file(const BlurRequest& request, const Notify& notify) {
  Guard guard(request.restart, notify);
  guard.add_input(request.input);
  std::vector<Blur> blurs;
  blurs.reserve(request.specs.size());
  for (const std::string& spec : request.specs) {
    guard.add_input(blurs.emplace_back(parse_blur(spec)).mask);
  }
  Holding blurred = holding_of(request.input);
  blurred.error_bars = false;
  for (const fs::path& output : request.outputs) {
    guard.check(output, output_format(output) == OutputFormat::exr ? blurred : Holding{});
  }
  (is_frame_file(request.input) ? blur_frame_file : blur_image_file)(request, blurs, guard);
}

}  // namespace delray
