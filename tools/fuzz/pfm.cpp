#include "harness.h"
#include "image/formats.h"

void delray::fuzz::read(std::string_view bytes) { decode_pfm("image.pfm", bytes); }
