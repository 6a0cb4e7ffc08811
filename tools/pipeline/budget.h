#pragma once

// Upper bounds on the memory that each kind of work takes, in bytes. They count the padding of rows
// and the margins of grids, which outweigh the pixels in a thin picture. docs/limits.md gives them
// by the pixel.

#include "pipeline/accumulator.h"
#include "pipeline/finishing.h"

namespace delray {

// Of the finished frame.
int frame_channels(const Sampling& sampling, const Reconstruction& method);

// What finish_frame takes beside the frame.
double finishing_bytes(const Window& window, const Finishing& finishing, Sequence sequence);

// The peak of a render, which comes at a checkpoint after it was resumed.
double render_bytes(const Window& window, const Sampling& sampling, const Finishing& finishing);

// Throws unless a render of this window can have that much.
void require_memory_to_render(const Window& window, double bytes);

}  // namespace delray
