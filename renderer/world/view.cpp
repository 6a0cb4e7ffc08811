#include "world/view.h"

#include <algorithm>

#include "scene/units.h"
#include "shading/camera_rays.h"
#include "world/sky_survey.h"

namespace delray {

View::View(std::shared_ptr<const World> seen, Shot taken)
    : owner(std::move(seen)),
      world(*owner),
      shot(std::move(taken)),
      camera(camera_in(world.scene, shot)),
      filter(filter_quantiles(camera.filter)),
      media(world.scene.media),
      enclosure(DELRAY_DISPATCH(enclosure_of)(world, camera.position)) {
  if (shot.medium) {
    const Vec3f absorption = absorption_in(world.scene, *shot.medium);
    const auto is_same = [&](Vec3f other) {
      return other.x == absorption.x && other.y == absorption.y && other.z == absorption.z;
    };
    medium = int(std::ranges::find_if(media, is_same) - media.begin());
    if (medium == std::ssize(media)) media.push_back(absorption);
  }
  if (!world.lights.environment.maps.empty()) sky_guide = DELRAY_DISPATCH(survey_sky)(*this);
}

}  // namespace delray
