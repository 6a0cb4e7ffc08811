#pragma once

#include <mutex>
#include <string_view>
#include <vector>

#include "scene/blueprint.h"

namespace delray {

// Where a blueprint's shapes are, in double precision. Lights without a surface do not count.
class Extent {
 public:
  // The blueprint must outlive this.
  explicit Extent(const Blueprint& blueprint);

  // Empty if there is no shape.
  const Box& bounds() const;
  Box bounds(std::string_view object) const;

  // The least distance from the point within which some triangle, sphere or disk lies whole, or
  // `limit` if that is less. Distances are along the axis where they are most.
  double nearest_reach(Vec3d point, double limit) const;

 private:
  template <class Wanted>
  Box bounds_where(Wanted wanted) const;

  const Blueprint& blueprint_;
  std::vector<Box> boxes_;  // round each placed mesh, with room to spare if it is turned
  mutable std::once_flag measured_;
  mutable Box bounds_;
};

}  // namespace delray
