#pragma once

#include <string>
#include <string_view>

namespace delray {

// A zlib stream, made for speed more than for size.
std::string deflated(std::string_view bytes);

}  // namespace delray
