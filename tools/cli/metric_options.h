#pragma once

#include <CLI/App.hpp>

#include "metrics/compare.h"

namespace delray {

// Declares what `compare` and `study` share.
void declare_metric_options(CLI::App& app, CompareOptions& options);

}  // namespace delray
