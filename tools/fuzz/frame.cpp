#include "frame/frame_file.h"
#include "harness.h"

void delray::fuzz::read(std::string_view bytes) { read_frame(write("frame.exr", bytes)); }
