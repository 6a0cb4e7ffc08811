#include "shading/textured_emitters.h"

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

#include "core/threads.h"
#include "shading/cells.h"
#include "shading/directions.h"

namespace delray {
namespace {

constexpr double kMostSide = 4096;
// Of all emitters together. Cells are as fine as texels, or finer, where that keeps within these.
constexpr double kMostCells = 1 << 23, kMostFinerCells = 1 << 18;
// Even the darkest part gets this fraction of the texture's mean, in case the survey missed a spot.
constexpr double kLeastBrightness = 0.002;

// One emitter's texture, or that of several that show the same part of it.
struct Picture {
  int emitter;
  Vec2<double> texels;    // along the chart's sides
  double brightness = 1;  // over the texture's mean
  float chance = 0;
  Vec2<int> size{};
  std::vector<float> cdfs{};
};

Chart chart_of(const Emitter<float>& emitter) {
  const auto kind = EmitterKind(emitter.kind);
  return kind == EmitterKind::sphere ? Chart::sphere
         : kind == EmitterKind::disk ? Chart::disk
                                     : Chart::flat;
}

Vec2<double> texels_across(const Emitter<float>& emitter, const EmitterUv<float>& uv,
                           const Texture& texture) {
  const Vec2<int> size = resolution(texture);
  const auto along = [&](Vec2f step) {
    return std::max(std::abs(double(step.x) * texture.uv_scale.x * size.x),
                    std::abs(double(step.y) * texture.uv_scale.y * size.y));
  };
  if (chart_of(emitter) != Chart::flat) return {along({1, 0}), along({0, 1})};
  if (emitter.kind == int(EmitterKind::parallelogram)) return {along(uv.step1), along(uv.step2)};
  const double longest = std::max(along(uv.step1), along(uv.step2));
  return {longest, longest};
}

Vec2<int> grid_of(const Picture& picture, double cells_per_texel) {
  const auto side = [&](double texels) {
    return int(std::bit_ceil(unsigned(std::clamp(texels * cells_per_texel, 1.0, kMostSide))));
  };
  return {side(picture.texels.x), side(picture.texels.y)};
}

double choose_fineness(const std::vector<Picture>& pictures) {
  for (double fineness = 4;; fineness /= 2) {
    double cells = 0;
    for (const Picture& picture : pictures) {
      const Vec2<int> grid = grid_of(picture, fineness);
      cells += double(grid.x) * grid.y - 1;
    }
    if (cells <= (fineness > 1 ? kMostFinerCells : kMostCells)) return fineness;
  }
}

void survey(const Lights& lights, double fineness, Picture& picture) {
  const Emitter<float>& emitter = lights.emitters[picture.emitter];
  const EmitterUv<float>& uv = lights.emitter_uvs[picture.emitter];
  const Texture& texture = lights.textures[emitter.radiance.texture];
  const Chart chart = chart_of(emitter);
  const float unit = 1 / std::max(mean(emitter.radiance.constant), 1e-30f);
  const Cells cells = survey_cells(chart, grid_of(picture, fineness), 1, [&](Vec2f place) {
    if (emitter.kind == int(EmitterKind::triangle)) place = portable::square_to_triangle(place);
    return mean(look_up(texture, chart == Chart::flat ? uv.at(place) : place)) * unit;
  });
  const Vec2<double> moments = moments_of(cells);
  picture.brightness = moments.x + kLeastBrightness;
  if (moments.x == 0) return;
  // Most of a sphere is out of sight from any point, so its cells pay only if it is very uneven.
  const double unevenness = moments.y / (moments.x * moments.x);
  picture.chance = chart == Chart::sphere ? float(std::clamp(1 - 2 / unevenness, 0.0, 0.9))
                                          : float(unevenness > 1.1);
  if (picture.chance == 0) return;
  picture.size = {cells.width, cells.height};
  picture.cdfs.resize(size_t(cells.width + 2) * cells.height + 1);
  tabulate(cells, picture.cdfs.data(), &picture.cdfs[cells.height + 1]);
}

// Equal for emitters that differ only in place, size and strength.
auto key_of(const Emitter<float>& emitter, const EmitterUv<float>& uv, const Texture& t) {
  const auto hue = [&](const Vec3f& color) {
    const Vec3f relative = color / std::max(mean(t.color + t.off_color), 1e-30f);
    return std::array{std::round(relative.x * 1e3f), std::round(relative.y * 1e3f),
                      std::round(relative.z * 1e3f)};
  };
  return std::tuple(t.bitmap.get(), emitter.kind, std::bit_cast<std::array<float, 6>>(uv),
                    hue(t.color), hue(t.off_color), t.checks_u, t.checks_v, t.uv_scale.x,
                    t.uv_scale.y, t.uv_offset.x, t.uv_offset.y, t.interpolate, t.clamp_u);
}

}  // namespace

void survey_textures(Lights& lights) {
  std::vector<Picture> pictures;
  std::vector<int> picture_of(lights.emitters.size(), kNone);
  std::map<decltype(key_of({}, {}, {})), int> known;
  for (size_t i = 0; i < lights.emitters.size(); ++i) {
    const Emitter<float>& emitter = lights.emitters[i];
    if (emitter.radiance.texture == kNone) continue;
    const EmitterUv<float>& uv = lights.emitter_uvs[i];
    const Texture& texture = lights.textures[emitter.radiance.texture];
    const Vec2<double> texels = texels_across(emitter, uv, texture);
    picture_of[i] = int(pictures.size());
    // Small ones are surveyed sooner than they are looked up.
    if (texels.x * texels.y > 64) {
      picture_of[i] = known.try_emplace(key_of(emitter, uv, texture), picture_of[i]).first->second;
    }
    if (picture_of[i] == std::ssize(pictures)) pictures.push_back({int(i), texels});
  }
  if (pictures.empty()) return;

  const double fineness = choose_fineness(pictures);
  parallel_for(int(pictures.size()), [&](int i) { survey(lights, fineness, pictures[i]); });
  std::vector<int> starts;
  for (const Picture& picture : pictures) {
    starts.push_back(int(lights.cell_cdfs.size()));
    lights.cell_cdfs.insert(lights.cell_cdfs.end(), picture.cdfs.begin(), picture.cdfs.end());
  }
  lights.emitter_cells.resize(lights.emitters.size());
  for (size_t i = 0; i < lights.emitters.size(); ++i) {
    if (picture_of[i] == kNone) continue;
    const Picture& picture = pictures[picture_of[i]];
    lights.emitters[i].radiance.constant *= float(picture.brightness);
    lights.emitter_cells[i] = {starts[picture_of[i]], picture.size.x, picture.size.y,
                               picture.chance};
  }
}

}  // namespace delray
