#pragma once

// Samples in independent batches, for unbiased weights and for error bars.
//
// Each batch is a Sobol sequence with a scramble of its own. The sample indices are dealt to the
// batches in turn, in runs that lengthen as the render goes on, so the index alone decides the
// batch, and any ranges add up. Even batches make one half, and odd ones the other.

#include <array>
#include <string>
#include <vector>

#include "core/error.h"
#include "image/frame.h"

namespace delray {

inline constexpr int kBatches = 8;

// What differs between the batches of one half, as the final image sees them.
inline constexpr std::array kBatchLayers = {&Frame::mixed_primal, &Frame::dx, &Frame::dy,
                                            &Frame::emission};

// No two of these share a sample.
enum class Sequence { plain, batches, reference };

Sequence sequence_of(const Frame& frame);
void set_sequence(Frame& frame, Sequence sequence);

struct BatchRun {
  int batch = 0;
  SampleRange own;  // indices in the batch's own sequence
};

// As much of the start of `range` as goes to one batch.
BatchRun first_run(SampleRange range);
uint64_t batch_seed(uint64_t seed, Sequence sequence, int batch);

// A batch or a half, whose layers are among a frame's extra layers.
struct Part {
  std::string prefix;
  std::vector<int> batches;

  int64_t spp(const std::vector<SampleRange>& samples) const;
  // Throws if the frame lacks it.
  const Image& layer_in(const Frame& frame, Image Frame::* layer) const;
  // Moves its layers out of a frame, and back.
  Frame take(Frame& frame) const;
  void put(Frame& frame, Frame layers) const;
};

// The two halves, then the batches.
const std::vector<Part>& parts();
const Part& half_of(int batch);
const Part& batch_part(int batch);
bool is_part_layer(const std::string& name);

// Copies the layers of a frame, all of whose samples are of one batch, to that batch and its half.
void fill_parts(Frame& frame, int batch);
bool has_both_halves(const Frame& frame);

}  // namespace delray
