#pragma once

// EXR files as named planes and text attributes. Only exr.cpp calls OpenEXR's readers and writer.

#include <algorithm>
#include <array>
#include <filesystem>
#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "image/image.h"

namespace delray {

// The CIE x and y of red, green, blue and white.
using Chromaticities = std::array<float, 8>;

struct ExrPart {
  int index = 0;
  Window window, display;
  std::map<std::string, std::string> text;

  // Filled by reading only.
  std::string name;
  std::vector<std::string> channels;
  bool deep = false;
  std::map<std::string, float> largest;  // finite value of each channel's type
  std::optional<Chromaticities> chromaticities;
  bool is_aces_container = false;

  bool has(const std::string& channel) const {
    return std::ranges::binary_search(channels, channel);
  }
};

// One channel of an image, with the size of the part's window.
template <class ImageType>
struct ExrPlane {
  std::string name;
  ImageType* image;
  int channel;
};

bool is_exr(const std::filesystem::path& path);

// Reads the headers, and checks that their sizes are within the limits and that no pixels are
// missing from the file.
std::vector<ExrPart> read_exr_parts(const std::filesystem::path& path);

// Reads the finest level. A plane that the part lacks becomes zero.
void read_exr_planes(const std::filesystem::path& path, const ExrPart& part,
                     const std::vector<ExrPlane<Image>>& planes);

// Turns the first part's Y, RY and BY into RGB, and reads A if `image` has a fourth channel.
void read_exr_luminance_chroma(const std::filesystem::path& path, Image& image);

// Encodes one part of float32 scan lines. `path` names the file in messages.
void encode_exr(std::ofstream& stream, const std::filesystem::path& path, const ExrPart& part,
                const std::vector<ExrPlane<const Image>>& planes);

}  // namespace delray
