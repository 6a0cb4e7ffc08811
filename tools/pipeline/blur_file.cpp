#include "pipeline/blur_file.h"

#include "blur/blur.h"
#include "core/error.h"
#include "core/files.h"
#include "image/frame_file.h"
#include "image/image_file.h"
#include "pipeline/batches.h"
#include "pipeline/outputs.h"

namespace delray {

void blur_file(const std::filesystem::path& input, const std::vector<std::string>& specs,
               const std::vector<std::filesystem::path>& outputs) {
  std::vector<Blur> blurs;
  blurs.reserve(specs.size());
  for (const std::string& spec : specs) blurs.push_back(parse_blur(spec));
  for (const auto& output : outputs) {
    output_format(output);
    require_writable(output);
    if (same_file(input, output)) {
      throw UsageError("{} is the input, and a blur cannot be undone: choose another output name",
                       output.string());
    }
  }
  if (is_frame_file(input)) {
    Frame frame = read_frame(input);
    for (const Blur& blur : blurs) blur_frame(frame, blur);
    std::string& applied = frame.settings["blur"];
    for (const std::string& spec : specs) applied += (applied.empty() ? "" : "\n") + spec;
    // A blurred reference must not pass for one.
    frame.extra_layers.erase(kStandardErrorLayer);
    frame.settings.erase("relmse");
    for (const auto& output : outputs) write_output(output, frame);
    return;
  }
  ImageFile file = read_image_file(input, Orientation::as_shown);
  const WriteOptions options = {file.storage == Storage::encoded_16_bit ? 16 : 8, file.window,
                                file.display};
  Image image = linear_image(std::move(file));
  for (const Blur& blur : blurs) blur_image(image, blur, options.window, options.display);
  for (const auto& output : outputs) write_image(output, image, options);
}

}  // namespace delray
