#pragma once

#include "pipeline/render.h"

namespace delray {

// Hooks for a long command: messages and progress go to standard error, and from now on SIGINT,
// SIGTERM and SIGHUP ask it to save and stop. A second Ctrl-C ends the program at once.
RenderHooks terminal_hooks(bool quiet);

}  // namespace delray
