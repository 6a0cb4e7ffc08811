#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "scene/scene.h"

namespace delray::fuzz {

// Each target defines this. It may throw Error, and nothing else.
void read(std::string_view bytes);

// Into a scratch folder that also holds a small mesh.obj, image.pfm and image.png.
std::filesystem::path write(const std::string& name, std::string_view bytes);

// Whether the text could name a file outside that folder.
bool reaches_outside(std::string_view text);

// Loads a scene or model, and aborts unless it is as Scene promises.
void load_and_check(const std::filesystem::path& path);

}  // namespace delray::fuzz
