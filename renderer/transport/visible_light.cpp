#include "transport/visible_light.h"

#include <algorithm>

namespace delray {

float brightest_light(const World& world) {
  float brightest = 0;
  for (const Finish<float>& finish : world.finishes) {
    if (finish.emits != 0) brightest = std::max(brightest, mean(finish.emission.constant));
  }
  for (const Sun& sun : world.scene.suns) brightest = std::max(brightest, mean(sun.radiance));
  return brightest;
}

}  // namespace delray
