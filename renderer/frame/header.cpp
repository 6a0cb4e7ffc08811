#include "frame/header.h"

namespace delray {

bool predates_rules(const FrameHeader& frame) {
  return !frame.scene_hash.empty() && frame.spp() > 0 && !frame.rules;
}

bool is_outdated(const FrameHeader& frame, const FrameHeader& other) {
  return predates_rules(frame) && other.rules && other.rules != kFirstRules;
}

std::string describe_outdated(const std::string& name) {
  return name +
         " is from delray 0.1, which traced the glass, coincident faces or tilted normals of this "
         "scene differently";
}

bool same_rules(const FrameHeader& a, const FrameHeader& b) {
  return !is_outdated(a, b) && !is_outdated(b, a);
}

bool same_view(const FrameHeader& a, const FrameHeader& b) {
  return a.scene_hash == b.scene_hash && a.window == b.window && a.display() == b.display();
}

bool same_sampling(const FrameHeader& a, const FrameHeader& b) {
  return same_view(a, b) && same_rules(a, b) && a.seed == b.seed && a.sequence == b.sequence &&
         a.integrator == b.integrator;
}

}  // namespace delray
