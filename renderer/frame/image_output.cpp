#include "frame/image_output.h"

namespace delray {

void write_image(const std::filesystem::path& path, const Image& image, const WriteOptions& options,
                 const Guard& guard) {
  // A name of no known format is refused before anything is locked.
  output_format(path);
  guard.write(path, [&](std::ofstream& stream) { encode_image(stream, path, image, options); });
}

void write_png(const std::filesystem::path& path, const Image& encoded, const WriteOptions& options,
               const Guard& guard) {
  guard.write(path, [&](std::ofstream& stream) { encode_png(stream, encoded, options); });
}

void write_exr(const std::filesystem::path& path, const ExrPart& part,
               const std::vector<ExrPlane<const Image>>& planes, const Guard& guard) {
  guard.write(path, [&](std::ofstream& stream) { encode_exr(stream, path, part, planes); });
}

}  // namespace delray
