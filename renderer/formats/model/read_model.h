#pragma once

// A mesh file that stands alone as a scene.

#include "formats/common/reading.h"

namespace delray {

ShotDocument read_model(Reading& reading);

// The JSON text of a model's starting scene, for a file that will lie in `folder`.
std::string describe_model(const std::filesystem::path& model, const std::filesystem::path& folder,
                           const Notify& notify);

}  // namespace delray
