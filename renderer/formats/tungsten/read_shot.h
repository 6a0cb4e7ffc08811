#pragma once

#include <functional>
#include <string>

#include "formats/common/fields.h"
#include "formats/common/reading.h"

namespace delray {

// Parsers for the renderer's settings that later modules give a meaning. Each throws Error.
struct SettingChecks {
  std::function<void(const std::string&)> reconstruct, blur;
};

// The "camera" and "renderer" of a scene, without a hash.
Shot read_shot(const Value& root, const Pivots& pivots, const SettingChecks& checks);

}  // namespace delray
