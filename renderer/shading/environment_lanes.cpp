#include "shading/directions.h"
#include "shading/environment.h"
#include "shading/textured.h"

namespace delray::DELRAY_ISA {
namespace {

using SkyMap = Environment::SkyMap;

Basis axes_of(const Sky& sky) {
  return {Vec::from(sky.x_axis), Vec::from(sky.y_axis), Vec::from(sky.z_axis)};
}

// A place on a sky map, with the density of picking it per unit of u and v.
struct Spot {
  Vec2<Float> uv;
  Float density, sin_theta;
};

// `guide` may be null.
Spot spot_toward(const SkyMap& map, const SkyGuide* guide, Int region, const Vec& direction) {
  const Vec local = axes_of(map.sky).to_local(direction);
  const Vec2<Float> uv{atan2(local.z, local.x) * (0.5f * kInvPi) + 0.5f, acos(-local.y) * kInvPi};
  const Pick row = pick_of(map.rows.data(), 0, map.height, uv.y);
  const Pick column = pick_of(map.columns.data(), row.cell * (map.width + 1), map.width, uv.x);
  Float density = row.density * column.density;
  if (guide != nullptr) density *= steered_density(*guide, region, {column.u, row.u});
  return {uv, density, sqrt(square(local.x) + square(local.z))};
}

Spot sample_spot(const SkyMap& map, const SkyGuide* guide, Int region, Vec2<Float> u,
                 Vec& direction) {
  const Float steered = guide != nullptr ? steer(*guide, region, u) : 1.0f;
  const Pick row = pick_with(map.rows.data(), 0, map.height, u.y);
  const Pick column = pick_with(map.columns.data(), row.cell * (map.width + 1), map.width, u.x);
  const Vec2<Float> theta = on_circle(0.5f * row.coordinate), phi = on_circle(column.coordinate);
  direction = axes_of(map.sky).to_world({-phi.x * theta.y, -theta.x, -phi.y * theta.y});
  return {{column.coordinate, row.coordinate}, steered * row.density * column.density, theta.y};
}

const SkyGuide* guide_of(const Environment& environment, const SkyGuide& guide, const SkyMap& map) {
  return &map == environment.maps.data() ? &guide : nullptr;
}

void add_sky(Arrival& sum, const SkyMap& map, const Spot& spot) {
  const bool constant = map.texture->kind == TextureKind::constant;
  sum.radiance += color_at(map.texture, {Vec::from(map.texture->color), constant ? kNone : 0},
                           spot.uv, Mask::filled(true));
  sum.pdf += map.chance * spot.density / (2.0f * kPi * kPi * max(spot.sin_theta, 1e-6f));
}

// A sampled direction is inside its cap whatever rounding says.
void add_cap(Arrival& sum, const Environment::Cap& cap, const Vec& direction, Mask sampled) {
  const Vec chord = direction - Vec::from(cap.sun.direction);
  const Mask inside = sampled | (0.5f * dot(chord, chord) <= cap.height);
  sum.radiance += only(inside, Vec::from(cap.sun.radiance));
  sum.pdf += only(inside, cap.chance / (2.0f * kPi * cap.height));
}

Arrival skies_toward(const Environment& environment, const SkyGuide& guide, Int region,
                     const Vec& direction) {
  Arrival sum{Color::all(0.0f), 0.0f};
  for (const SkyMap& map : environment.maps) {
    add_sky(sum, map, spot_toward(map, guide_of(environment, guide, map), region, direction));
  }
  return sum;
}

EnvironmentSample sample_map(const SkyMap& map, const SkyGuide* guide, Int region,
                             const Vec2<Float>& u) {
  EnvironmentSample result{{}, {Color::all(0.0f), 0.0f}};
  add_sky(result.arrival, map, sample_spot(map, guide, region, u, result.direction));
  return result;
}

}  // namespace

Arrival environment_toward(const Environment& environment, const SkyGuide& guide, Int region,
                           const Vec& direction) {
  Arrival sum = skies_toward(environment, guide, region, direction);
  for (const Environment::Cap& cap : environment.caps) {
    add_cap(sum, cap, direction, Mask::filled(false));
  }
  return sum;
}

EnvironmentSample sample_sky(const SkyMap& map, const Vec2<Float>& u) {
  return sample_map(map, nullptr, 0, u);
}

EnvironmentSample sample_environment(const Environment& environment, const SkyGuide& guide,
                                     Int region, Vec2<Float> u) {
  if (environment.caps.empty() && environment.maps.size() == 1) {
    return sample_map(environment.maps[0], &guide, region, u);
  }
  EnvironmentSample result{{0.0f, 1.0f, 0.0f}, {}};
  // Each source in turn claims the lanes from its start on, so the last claim stands.
  float start = 0;
  Int source = 0;
  int count = 0;
  const auto claim = [&](float chance, auto direction_for) {
    const Mask mine = u.x >= start;
    const Vec2<Float> own{clamp((u.x - start) / chance, 0.0f, kBelowOne), u.y};
    result.direction = select(mine, direction_for(own), result.direction);
    source = select(mine, Int(count++), source);
    start += chance;
  };
  for (const Environment::Cap& cap : environment.caps) {
    claim(cap.chance, [&](const Vec2<Float>& own) {
      return basis_around(Vec::from(cap.sun.direction)).to_world(square_to_cone(own, cap.height));
    });
  }
  for (const SkyMap& map : environment.maps) {
    claim(map.chance, [&](const Vec2<Float>& own) {
      Vec direction;
      sample_spot(map, guide_of(environment, guide, map), region, own, direction);
      return direction;
    });
  }
  result.arrival = skies_toward(environment, guide, region, result.direction);
  for (size_t i = 0; i < environment.caps.size(); ++i) {
    add_cap(result.arrival, environment.caps[i], result.direction, source == int(i));
  }
  return result;
}

}  // namespace delray::DELRAY_ISA
