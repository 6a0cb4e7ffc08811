#pragma once

#include <filesystem>
#include <span>

namespace delray {

// What an MTL file leaves unsaid about an image, and its texels tell.
struct ImageFacts {
  bool has_alpha = false;
  // Some of it is see-through and some is not clear. An alpha of 0 throughout was never filled in.
  bool has_cut_out = false;
  bool is_grey = false;
  bool holds_normals = false;
};

// Of one image, or of all the tiles of one. Throws if one cannot be read.
ImageFacts survey_image(std::span<const std::filesystem::path> files);

}  // namespace delray
