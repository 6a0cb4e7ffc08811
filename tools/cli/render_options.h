#pragma once

#include <CLI/App.hpp>

#include "pipeline/render.h"

namespace delray {

// Declares what `render` and `reference` share: what to sample, and for how long.
void declare_sampling_options(CLI::App& app, RenderOptions& options);

}  // namespace delray
