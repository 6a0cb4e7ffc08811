#include "harness.h"

void delray::fuzz::read(std::string_view bytes) {
  if (!reaches_outside(bytes)) load_and_check(write("scene.json", bytes));
}
