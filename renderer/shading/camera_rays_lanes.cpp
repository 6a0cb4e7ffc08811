#include "shading/camera_rays.h"
#include "shading/directions.h"

namespace delray::DELRAY_ISA {
namespace {

DELRAY_INLINE Float filter_offset(const std::vector<float>& quantiles, Float u) {
  const Float place = u * float(quantiles.size() - 1);
  const Int index = to_int(place);
  const Float low = gather(quantiles.data(), index);
  return low + (place - to_float(index)) * (gather(quantiles.data() + 1, index) - low);
}

// Uniform over the unit disk, or over the regular polygon inside it.
Vec2<Float> sample_aperture(const Camera& camera, const Vec2<Float>& u) {
  if (camera.aperture_blades == 0) return square_to_disk(u);
  const Float place = u.y * float(camera.aperture_blades);
  const Float blade = floor(place), along = place - blade;
  const auto corner = [&](Float index) {
    const Float turn = index / float(camera.aperture_blades) + camera.blade_angle * 0.5f * kInvPi;
    return on_circle(turn - floor(turn));
  };
  const Vec2<Float> a = corner(blade), b = corner(blade + 1.0f);
  const Float reach = sqrt(u.x);
  return {reach * (a.x + along * (b.x - a.x)), reach * (a.y + along * (b.y - a.y))};
}

float pixel_size_of(const Camera& camera) { return 2 * camera.tan_half_fov / float(camera.width); }

Basis axes_of(const Camera& camera) {
  return {Vec::from(camera.right), Vec::from(camera.up), Vec::from(camera.forward)};
}

Mask passes_stop(const Camera& camera, const Vec& lens, const Vec& slope) {
  if (camera.aperture_radius == 0 || camera.cat_eye == 0) return Mask::filled(true);
  const Vec stop = lens - slope * (camera.cat_eye / camera.tan_half_fov);
  return square(stop.x) + square(stop.y) <= square(camera.aperture_radius);
}

}  // namespace

CameraRay camera_ray(const Camera& camera, const std::vector<float>& quantiles, Int x, Int y,
                     const Vec2<Float>& u_pixel, const Vec2<Float>& u_lens) {
  const float pixel_size = pixel_size_of(camera);
  const Float across = to_float(x) + 0.5f * float(1 - camera.width);
  const Float down = to_float(y) + 0.5f * float(1 - camera.height);
  Vec slope{(across + filter_offset(quantiles, u_pixel.x)) * pixel_size,
            (down + filter_offset(quantiles, u_pixel.y)) * -pixel_size, 1.0f};
  Vec lens = Vec::all(0.0f);
  if (camera.aperture_radius > 0) {
    const Vec2<Float> spot = sample_aperture(camera, u_lens);
    lens = Vec{spot.x, spot.y, 0.0f} * camera.aperture_radius;
    slope -= lens / camera.focus_distance;
  }
  const Basis axes = axes_of(camera);
  return {axes.to_world(lens) + Vec::from(camera.position), normalize(axes.to_world(slope)),
          passes_stop(camera, lens, slope)};
}

FilmPoint film_point(const Camera& camera, const Vec& origin, const Vec& direction) {
  const Basis axes = axes_of(camera);
  const Vec lens = axes.to_local(origin - Vec::from(camera.position)),
            local = axes.to_local(direction);
  const Vec slope = local / local.z;
  const Vec centred = camera.aperture_radius > 0 ? slope + lens / camera.focus_distance : slope;
  const float scale = 1 / pixel_size_of(camera);
  return {
      centred.x * scale + 0.5f * float(camera.width - 1),
      0.5f * float(camera.height - 1) - centred.y * scale,
      only((local.z > 0.0f) & passes_stop(camera, lens, slope), square(scale / local.z) / local.z)};
}

}  // namespace delray::DELRAY_ISA
