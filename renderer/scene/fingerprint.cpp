#include "scene/fingerprint.h"

#include <map>
#include <type_traits>

#include "core/files.h"

namespace delray {
namespace {

// Structured bindings name every member, so one that is added later can't be forgotten here.
class Digester {
 public:
  template <class... Values>
  void operator()(const Values&... values) {
    (add(values), ...);
  }

  std::string result() const { return digest(bytes_); }

 private:
  template <class Value>
    requires std::is_trivially_copyable_v<Value>
  void add(Value value) {
#if __has_builtin(__builtin_clear_padding)
    __builtin_clear_padding(&value);
#endif
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    if (bytes_.size() > 1 << 16) bytes_ = digest(bytes_);
  }

  template <std::ranges::range List>
    requires(!std::is_trivially_copyable_v<List>)
  void add(const List& list) {
    add(list.size());
    for (const auto& item : list) add(item);
  }

  // Each mesh or bitmap goes in once, and then by its number.
  template <class Asset>
  void add(const std::shared_ptr<const Asset>& asset) {
    const auto [entry, is_new] = numbers_.try_emplace(asset.get(), numbers_.size());
    add(entry->second);
    if (is_new) add(*asset);
  }

  void add(const Bitmap& bitmap) {
    const auto& [width, height, channels, bytes, decoded, floats, mean] = bitmap;
    const std::string_view texels(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    (*this)(width, height, channels, digest(texels), decoded, floats);
  }

  void add(const Mesh& mesh) { (*this)(mesh.vertices, mesh.colors, mesh.triangles); }

  void add(const Texture& texture) {
    const auto& [kind, color, off_color, checks_u, checks_v, bitmap, tiles, scale, offset,
                 interpolate, clamp_u, clamp_v, relief] = texture;
    (*this)(kind, color, off_color, checks_u, checks_v, bitmap, tiles, scale, offset, interpolate,
            clamp_u, clamp_v, relief);
  }

  void add(const Placement& placement) {
    const auto& [place, mesh, transform, surfaces, smooth, reverse, power] = placement;
    (*this)(mesh, transform, surfaces, smooth, reverse, power);
  }

  void add(const RoundPlacement& round) { (*this)(round.axes, round.radius, round.surface); }
  void add(const PointPlacement& point) { (*this)(point.position, point.intensity); }

  std::string bytes_;
  std::map<const void*, size_t> numbers_ = {{nullptr, 0}};
};

}  // namespace

std::string fingerprint(const Blueprint& blueprint) {
  const auto& [paths, textures, materials, media, surfaces, names, skies, suns] =
      static_cast<const Looks&>(blueprint);
  Digester digester;
  digester(paths, textures, materials, media, surfaces, names, skies, suns);
  digester(blueprint.meshes, blueprint.spheres, blueprint.disks, blueprint.points,
           blueprint.fallback_sky.has_value());
  return digester.result();
}

}  // namespace delray
