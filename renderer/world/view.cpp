#include "world/view.h"

#include <algorithm>
#include <bit>

#include "scene/units.h"
#include "shading/camera_rays.h"
#include "world/sky_survey.h"

namespace delray {
namespace {

// The full survey takes about as long as this many paths.
constexpr uint64_t kQuickPaths = 1 << 15;

bool has_sky(const World& world) { return !world.lights.environment.maps.empty(); }

// A power of two, which keeps the samples on either side stratified.
int64_t count_quick_samples(const World& world, const Camera& camera) {
  return has_sky(world) ? int64_t(std::bit_floor(kQuickPaths / camera.width / camera.height)) : 0;
}

}  // namespace

View::View(std::shared_ptr<const World> seen, Shot taken)
    : world(*seen),
      shot(std::move(taken)),
      camera(camera_in(world.scene, shot)),
      filter(filter_quantiles(camera.filter)),
      media(world.scene.media),
      enclosure(DELRAY_DISPATCH(enclosure_of)(world, camera.position)),
      quick_samples(count_quick_samples(world, camera)),
      owner_(std::move(seen)) {
  if (shot.medium) {
    const Vec3f absorption = absorption_in(world.scene, *shot.medium);
    const auto is_same = [&](Vec3f other) {
      return other.x == absorption.x && other.y == absorption.y && other.z == absorption.z;
    };
    medium = int(std::ranges::find_if(media, is_same) - media.begin());
    if (medium == std::ssize(media)) media.push_back(absorption);
  }
  if (!has_sky(world)) return;
  first_guide_ = DELRAY_DISPATCH(survey_sky)(
      *this, quick_samples > 0 ? SurveyEffort::quick : SurveyEffort::full);
}

const SkyGuide& View::sky_guide(int64_t sample) const {
  if (quick_samples == 0 || sample < quick_samples) return first_guide_;
  std::call_once(surveyed_,
                 [&] { later_guide_ = DELRAY_DISPATCH(survey_sky)(*this, SurveyEffort::full); });
  return later_guide_;
}

}  // namespace delray
