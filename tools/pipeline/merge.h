#pragma once

#include <filesystem>
#include <vector>

#include "pipeline/render.h"

namespace delray {

// Adds up frame EXRs of disjoint samples, reconstructs once and writes the outputs. Where the
// options are silent, the first frame's method and blurs are used.
RenderResult merge(const std::vector<std::filesystem::path>& inputs, RenderOptions options,
                   const RenderHooks& hooks);

}  // namespace delray
