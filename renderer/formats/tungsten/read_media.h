#pragma once

#include <functional>

#include "formats/tungsten/definitions.h"

namespace delray {

// A scene's "media". Each one that is read goes to `add` as its absorption, to be given an index.
Definitions define_media(const Value& list, std::function<int(Vec3f)> add);

}  // namespace delray
