#pragma once

namespace delray {

// A digest of all the source code that decides an image. Two builds of one source share it.
const char* build_id();

}  // namespace delray
