#pragma once

// What work a file holds, as far as its header tells.

#include <filesystem>
#include <string>

#include "frame/header.h"

namespace delray {

// More tracing than this is never thrown away unasked.
inline constexpr double kLongSeconds = 60;

struct Holding {
  bool ours = false;  // delray wrote it, and no other program has saved it since
  // All that is left of long work: a picture that no frame was written with, or a frame whose
  // header this delray can't read.
  bool only_copy = false;

  // Of a frame EXR.
  FrameHeader header{};
  std::string version{};    // of the delray that wrote it
  bool raw = false;         // it has the raw layers, and so the samples themselves
  bool error_bars = false;  // it has a standard error

  bool is_reference() const;
  bool is_checkpoint() const;
  bool is_long() const;

  // Whether this has all of the other's samples, in as useful a form.
  bool keeps_samples_of(const Holding& other) const;
};

// Holds nothing if the file is absent, damaged or another program's.
Holding holding_of(const std::filesystem::path& path);

}  // namespace delray
