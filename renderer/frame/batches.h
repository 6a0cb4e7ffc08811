#pragma once

// Samples in independent batches, for unbiased weights and for error bars.
//
// Each batch is a Sobol sequence with a scramble of its own. The sample indices are dealt to the
// batches in turn, in runs that lengthen as the render goes on, so the index alone decides the
// batch, and any ranges add up. Even batches make one half, and odd ones the other.

#include <vector>

#include "frame/frame.h"

namespace delray {

struct BatchRun {
  int batch = 0;
  SampleRange own;  // indices in the batch's own sequence
};

// As much of the start of `range` as goes to one batch.
BatchRun first_run(SampleRange range);
uint64_t batch_seed(uint64_t seed, Sequence sequence, int batch);

inline int half_of(int batch) { return batch % 2; }
// How many of the samples go to it.
int64_t batch_spp(const std::vector<SampleRange>& samples, int batch);
int64_t half_spp(const std::vector<SampleRange>& samples, int half);
bool has_both_halves(const FrameHeader& frame);

// Copies the layers of a frame, all of whose samples are of one batch, to that batch and its half.
// The table says which. Without gradients there is no solve, so a batch keeps only its final image,
// as `primal`, and a half keeps nothing.
void copy_to_batch(Frame& frame, int batch);
// Of all the halves and batches together.
int batch_channels(bool gradients);

}  // namespace delray
