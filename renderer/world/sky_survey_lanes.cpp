#include <numeric>

#include "core/threads.h"
#include "shading/camera_rays.h"
#include "shading/directions.h"
#include "shading/sampler.h"
#include "world/sky_survey.h"
#include "world/surface_point.h"

namespace delray::DELRAY_ISA {
namespace {

constexpr int kSide = SkyGuide::kSide, kBins = kSide * kSide;
constexpr int kWalksPerTask = 256, kMostTasks = 32, kBounces = 3;
constexpr int kMostRaysPerBin = 8, kMostRegionsAlong = 10;
constexpr int kQuickTasks = 6, kQuickRegionsAlong = 4;

std::vector<int32_t> first_slots(int count) {
  std::vector<int32_t> slots(count);
  std::iota(slots.begin(), slots.end(), 0);
  return slots;
}

// The opaque points that some walks reach. They bounce diffusely, and go straight through glass.
std::vector<Receiver<float>> walk(const View& view, int task) {
  const World& world = view.world;
  const Camera& camera = view.camera;
  const auto stream = [&](Int slot) { return make_stream(0, 0, slot + task * kWalksPerTask); };
  std::vector<Ray<float>> rays(kWalksPerTask);
  for (int i = 0; i < kWalksPerTask; i += kLanes) {
    const Int slot = Int::iota(i);
    const Vec2<Float> u = draw(stream(slot), 0);
    const CameraRay ray = camera_ray(camera, view.filter, to_int(u.x * float(camera.width)),
                                     to_int(u.y * float(camera.height)), {0.5f, 0.5f}, u);
    store(Ray<Float>{ray.origin, kInfinity, ray.direction}, rays.data(), slot);
  }
  std::vector<Hit<float>> hits(kWalksPerTask);
  std::vector<Receiver<float>> points(kWalksPerTask), reached;
  std::vector<int32_t> slots = first_slots(kWalksPerTask);
  for (int bounce = 0; bounce < std::min(kBounces, world.scene.paths.max_bounces - 1); ++bounce) {
    world.accelerator.intersect(slots, rays.data(), Coherence::none, hits.data());
    std::erase_if(slots, [&](int32_t slot) { return hits[slot].primitive == kNone; });
    const std::vector<Ray<float>> arriving = rays;
    for (int i = 0, count = int(slots.size()); i < count; i += kLanes) {
      const Int slot = gather(slots.data(), min(Int::iota(i), count - 1));
      const Ray<Float> ray = load(arriving.data(), slot);
      const SurfacePoint<Float> point = surface_point(world, ray, load(hits.data(), slot));
      const Int material = load(world.surfaces.data(), point.surface).material;
      const Mask clear = load(world.materials.optics.data(), material).transmits != 0;
      const Float facing = copy_sign(1.0f, -dot(point.geometric_normal, ray.direction));
      const Vec normal = point.geometric_normal * select(clear, -facing, facing);
      const Vec origin = point.position + normal * point.error;
      const Vec diffuse =
          basis_around(normal).to_world(square_to_cosine(draw(stream(slot), 1 + bounce)));
      store(Ray<Float>{origin, kInfinity, select(clear, ray.direction, diffuse)}, rays.data(),
            slot);
      store(Receiver<Float>{origin, only(!clear, normal)}, points.data(), slot);
    }
    for (const int32_t slot : slots) {
      if (length(points[slot].normal) > 0) reached.push_back(points[slot]);
    }
  }
  return reached;
}

// The mean square of the light that a sample in each bin brings to these points.
SkyGuide::Bins look_out(const World& world, std::span<const Receiver<float>> points, int region) {
  const int per_bin = std::min(1 + int(points.size()) / 8, kMostRaysPerBin);
  const int count = kBins * per_bin;
  std::vector<Ray<float>> rays(count);
  std::vector<float> light(count);
  for (int i = 0; i < count; i += kLanes) {
    const Int slot = Int::iota(i), bin = slot & (kBins - 1);
    const Stream<Float> stream = make_stream(region, bin, i / kBins);
    const Vec2<Float> within = draw(stream, 0);
    const Receiver<Float> from =
        load(points.data(), to_int(draw(stream, 1).x * (float(points.size()) - 0.5f)));
    const Vec2<Float> u{to_float(bin & (kSide - 1)), floor(to_float(bin) / float(kSide))};
    const EnvironmentSample sky = sample_sky(world.lights.environment.maps[0],
                                             {min((u.x + within.x) / float(kSide), kBelowOne),
                                              min((u.y + within.y) / float(kSide), kBelowOne)});
    store(Ray<Float>{from.position, kInfinity, sky.direction}, rays.data(), slot);
    (mean(sky.arrival.radiance) * dot(sky.direction, from.normal) / sky.arrival.pdf)
        .store(&light[i]);
  }
  std::vector<int32_t> slots = first_slots(count);
  std::erase_if(slots, [&](int32_t slot) { return !(light[slot] > 0); });
  std::vector<uint8_t> blocked(count);
  std::vector<Crossing<float>> crossings;
  world.accelerator.find_blockers(slots, rays.data(), blocked.data(), crossings);
  SkyGuide::Bins squares{};
  for (const int32_t slot : slots) {
    if (blocked[slot] == 0) squares[slot % kBins] += double(light[slot]) * light[slot] / per_bin;
  }
  return squares;
}

}  // namespace

SkyGuide survey_sky(const View& view, SurveyEffort effort) {
  const bool is_quick = effort == SurveyEffort::quick;
  std::vector<std::vector<Receiver<float>>> walks(is_quick ? kQuickTasks : kMostTasks);
  parallel_for(int(walks.size()), [&](int task) { walks[task] = walk(view, task); });
  std::vector<Vec3f> positions;
  for (const auto& points : walks) {
    for (const Receiver<float>& point : points) positions.push_back(point.position);
  }
  SkyGuide guide(positions, is_quick ? kQuickRegionsAlong : kMostRegionsAlong);

  std::vector<std::vector<Receiver<float>>> by_region(guide.region_count());
  for (const auto& points : walks) {
    for (const Receiver<float>& point : points) {
      by_region[region_at(guide, Vec::from(point.position)).values()[0]].push_back(point);
    }
  }
  std::vector<SkyGuide::Bins> squares(by_region.size());
  std::vector<int> visits(by_region.size());
  parallel_for(guide.region_count(), [&](int region) {
    visits[region] = int(by_region[region].size());
    if (visits[region] > 0) squares[region] = look_out(view.world, by_region[region], region);
  });
  guide.learn(squares, visits);
  return guide;
}

}  // namespace delray::DELRAY_ISA
