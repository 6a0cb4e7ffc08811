#include "harness.h"
#include "image/frame_file.h"

void delray::fuzz::read(std::string_view bytes) { read_frame(write("frame.exr", bytes)); }
