#include <libexif/exif-data.h>

#include <algorithm>
#include <memory>

#include "core/allowance.h"
#include "core/threads.h"
#include "image/formats.h"

namespace delray {
namespace {

// 1 is upright. 2 to 4 are flips, and 5 to 8 also exchange the axes.
int exif_orientation(std::string_view jpeg) {
  const std::unique_ptr<ExifData, void (*)(ExifData*)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(jpeg.data()), jpeg.size()),
      exif_data_unref);
  const ExifEntry* entry =
      data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

}  // namespace

void turn_upright(ImageFile& file, std::string_view jpeg) {
  const int orientation = exif_orientation(jpeg);
  if (orientation < 2 || orientation > 8) return;
  const bool exchange = orientation >= 5;
  const bool flip_x = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool flip_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  require_memory(double(file.bytes.size()), "turning a JPEG upright");
  const ImageFile stored = file;
  if (exchange) std::swap(file.width, file.height);
  file.window = file.display = {0, 0, file.width, file.height};
  parallel_for(file.height, [&](int y) {
    for (int x = 0; x < file.width; ++x) {
      const int u = exchange ? y : x, v = exchange ? x : y;
      const size_t from = size_t(flip_y ? stored.height - 1 - v : v) * stored.width +
                          (flip_x ? stored.width - 1 - u : u);
      std::copy_n(&stored.bytes[from * file.channels], file.channels,
                  &file.bytes[(size_t(y) * file.width + x) * file.channels]);
    }
  });
}

}  // namespace delray
