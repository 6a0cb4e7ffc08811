#pragma once

// The one table of a frame's layers. The film, the file, sums, batches, estimates of size, Python
// and reconstruction all go by it.
//
// Colours are linear Rec. 709. dx(x,y) = I(x+1,y) - I(x,y) and dy(x,y) = I(x,y+1) - I(x,y), where I
// leaves out visible emission. They are zero in the last column and row of the full frame, but in
// those of a crop they reach the pixel outside it. A variance is that of the pixel's mean; with one
// sample it is the value's square. docs/layers.md says what each layer holds.

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "image/image.h"

// X(member of Frame, channels, Origin, Adding, Copies, help as a buffer)
//
// The channels ".XYZ" are NAME.X, NAME.Y and NAME.Z in a file. Without the dot they stand alone.
// A layer with a help text is one that methods may read, and that `reconstruct` takes as --NAME.
#define DELRAY_LAYERS(X)                                                                          \
  X(color, "RGB", finishing, dropped, none, nullptr)                                              \
  X(primal, ".RGB", tracer, mean, halves, "Colour from the base paths")                           \
  X(dx, ".RGB", gradients, mean, both, "I(x+1,y) - I(x,y)")                                       \
  X(dy, ".RGB", gradients, mean, both, "I(x,y+1) - I(x,y), with y running down")                  \
  X(emission, ".RGB", tracer, mean, batches, "Added last; not in the primal or the gradients")    \
  X(mixed_primal, ".RGB", gradients, mean, both, "Colour from base and offset paths")             \
  X(albedo, ".RGB", tracer, mean, none, "From 0 to 1")                                            \
  X(normal, ".XYZ", tracer, mean, none, "From -1 to 1")                                           \
  X(depth, "Z", tracer, mean, none, nullptr)                                                      \
  X(primal_variance, ".RGB", tracer, variance, halves, "Of the pixel's mean, as are those below") \
  X(dx_variance, ".RGB", gradients, variance, halves, "")                                         \
  X(dy_variance, ".RGB", gradients, variance, halves, "")                                         \
  X(albedo_variance, ".RGB", tracer, variance, none, "Zero if absent")                            \
  X(normal_variance, ".XYZ", tracer, variance, none, "Zero if absent")                            \
  X(standard_error, ".RGB", error_bars, dropped, none, nullptr)                                   \
  X(expected_emission, ".Y", error_bars, either, none, nullptr)

namespace delray {

// An image for each layer. An empty one is absent.
struct LayerSet {
#define DELRAY_LAYER_MEMBER(member, ...) Image member;
  DELRAY_LAYERS(DELRAY_LAYER_MEMBER)
#undef DELRAY_LAYER_MEMBER
};

using LayerMember = Image LayerSet::*;

struct Layer {
  // What makes it, and so which frames have it.
  enum class Origin {
    tracer,      // either integrator
    gradients,   // the gradient integrator
    finishing,   // reconstruction and blurs
    error_bars,  // those of a frame whose samples are in batches
  };
  // What the sum of two frames has.
  enum class Adding {
    mean,      // the mean over the samples of both
    variance,  // NAME_variance: the variance of the new mean NAME
    either,    // the first one's, or else the other's
    dropped,   // nothing, since it was derived from the old samples
  };
  // Where a gradient frame of batches keeps it again, for those samples alone.
  enum class Copies { none, halves, batches, both };

  LayerMember image;
  std::string_view member, channel_spec;
  Origin origin;
  Adding adding;
  Copies copies;
  const char* buffer_help;

  constexpr bool is_bare() const { return !channel_spec.starts_with('.'); }
  // One for each channel.
  constexpr std::string_view letters() const { return channel_spec.substr(is_bare() ? 0 : 1); }
  constexpr int channels() const { return int(letters().size()); }
  // As users know it. A lone bare channel goes by its letter.
  constexpr std::string_view name() const {
    return is_bare() && channels() == 1 ? letters() : member;
  }

  // Whether the film makes it from samples.
  constexpr bool is_raw() const { return origin == Origin::tracer || origin == Origin::gradients; }
  constexpr bool is_traced(bool with_gradients) const {
    return origin == Origin::tracer || (with_gradients && origin == Origin::gradients);
  }
  constexpr bool is_buffer() const { return buffer_help != nullptr; }
  constexpr bool is_color() const { return letters() == "RGB" && adding != Adding::variance; }
  constexpr bool is_in_halves() const { return copies == Copies::halves || copies == Copies::both; }
  constexpr bool is_in_batches() const {
    return copies == Copies::batches || copies == Copies::both;
  }
};

#define DELRAY_LAYER_ROW(member, channels, origin, adding, copies, help)                        \
  Layer{&LayerSet::member,     #member, channels, Layer::Origin::origin, Layer::Adding::adding, \
        Layer::Copies::copies, help},
inline constexpr std::array kLayerTable = {DELRAY_LAYERS(DELRAY_LAYER_ROW)};
#undef DELRAY_LAYER_ROW

constexpr const Layer& layer_of(LayerMember image) {
  return *std::ranges::find(kLayerTable, image, &Layer::image);
}

// Null if the table has no such layer.
constexpr const Layer* find_layer(std::string_view name) {
  const auto* found = std::ranges::find(kLayerTable, name, &Layer::name);
  return found == kLayerTable.end() ? nullptr : found;
}

// Null if the layer has no variance.
inline const Layer* variance_of(const Layer& mean) {
  return find_layer(std::string(mean.member) + "_variance");
}

}  // namespace delray
