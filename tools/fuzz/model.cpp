#include "harness.h"

// Each format skips the other's statements, so one text serves as both files.
void delray::fuzz::read(std::string_view bytes) {
  if (reaches_outside(bytes)) return;
  write("model.mtl", bytes);
  load_and_check(write("model.obj", bytes));
}
