#include "pipeline/blur_file.h"

#include "core/error.h"
#include "core/files.h"
#include "image/frame_file.h"
#include "image/image_file.h"

namespace delray {

void blur_file(const std::filesystem::path& input, const std::vector<Blur>& blurs,
               const std::vector<std::filesystem::path>& outputs) {
  for (const auto& output : outputs) {
    output_format(output);
    require_writable(output);
    std::error_code absent;
    if (std::filesystem::equivalent(input, output, absent)) {
      throw UsageError("{} is the input, and a blur cannot be undone: choose another output name",
                       output.string());
    }
  }
  if (is_frame_file(input)) {
    Frame frame = read_frame(input);
    for (const Blur& blur : blurs) blur_frame(frame, blur);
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
