#pragma once

namespace delray {

// The scene format's "tonemap" values; `srgb` is its "pbrt".
enum class ToneMap { linear, gamma, reinhard, filmic, srgb };

}  // namespace delray
