#include "pipeline/farm.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <type_traits>

#include "core/error.h"
#include "core/memory.h"
#include "frame/header_text.h"
#include "pipeline/build_id.h"

namespace delray {
namespace {

// Copies values to the end of a string, or back from the start of one. A single description of each
// type serves both ways; when packing, nothing is written through the references.
class Archive {
 public:
  Archive() { check_version(); }
  explicit Archive(std::string_view packed) : unpacking_(true), unread_(packed) { check_version(); }

  std::string take() { return std::move(packed_); }

  template <class... Values>
  void operator()(const Values&... values) {
    (visit(const_cast<Values&>(values)), ...);
  }

 private:
  void check_version() {
    const std::string own = fmt::format("{} ({})", DELRAY_VERSION, build_id());
    std::string version = own;
    visit(version);
    if (version != own) throw Error("delray {} cannot work with data of delray {}", own, version);
  }

  void copy(void* data, size_t size) {
    if (size == 0) return;
    if (!unpacking_) {
      packed_.append(static_cast<const char*>(data), size);
    } else if (size <= unread_.size()) {
      std::memcpy(data, unread_.data(), size);
      unread_.remove_prefix(size);
    } else {
      throw Error("the packed data are cut short");
    }
  }

  size_t count(size_t size) {
    visit(size);
    return size;
  }

  template <class Value>
    requires std::is_trivially_copyable_v<Value>
  void visit(Value& value) {
    copy(&value, sizeof(value));
  }

  template <class List>
    requires std::ranges::contiguous_range<List> && (!std::is_trivially_copyable_v<List>)
  void visit(List& list) {
    using Item = typename List::value_type;
    if (const size_t size = count(list.size()); unpacking_) {
      // As when a scene is loaded, since its meshes and textures are read at random.
      list.reserve(size);
      ask_for_huge_pages(list.data(), size * sizeof(Item));
      list.resize(size);
    }
    if constexpr (std::is_trivially_copyable_v<Item>) {
      copy(list.data(), list.size() * sizeof(Item));
    } else {
      for (Item& item : list) visit(item);
    }
  }

  template <class Value>
  void visit(std::map<std::string, Value>& map) {
    std::vector<std::string> keys;
    keys.reserve(map.size());
    for (const auto& entry : map) keys.push_back(entry.first);
    visit(keys);
    for (const std::string& key : keys) visit(map[key]);
  }

  // Textures share bitmaps, so each goes once. Number 0 is none.
  void visit(std::shared_ptr<const Bitmap>& bitmap) {
    const size_t number = count(std::ranges::find(bitmaps_, bitmap) - bitmaps_.begin());
    if (number == bitmaps_.size()) {
      bitmaps_.push_back(unpacking_ ? std::make_shared<Bitmap>() : bitmap);
      const auto& [width, height, channels, bytes, decoded, floats, mean] = *bitmaps_.back();
      (*this)(width, height, channels, bytes, decoded, floats, mean);
    }
    if (unpacking_) bitmap = bitmaps_.at(number);
  }

  // Structured bindings name every member, so one that is added later can't be forgotten here.
  void visit(Texture& texture) {
    auto& [kind, color, off_color, checks_u, checks_v, bitmap, tiles, scale, offset, interpolate,
           clamp_u, clamp_v, relief] = texture;
    (*this)(kind, color, off_color, checks_u, checks_v, bitmap, tiles, scale, offset, interpolate,
            clamp_u, clamp_v, relief);
  }

  void visit(Scene& scene) {
    auto& [paths, textures, materials, media, surfaces, names, skies, suns] =
        static_cast<Looks&>(scene);
    auto& [origin, unit, needs_unit, vertices, colors, triangles, instances, spheres, disks,
           points] = static_cast<Geometry&>(scene);
    (*this)(paths, textures, materials, media, surfaces, names, skies, suns);
    (*this)(origin, unit, needs_unit, vertices, colors, triangles, instances, spheres, disks,
            points);
  }

  void visit(Shot& shot) {
    auto& [position, camera, medium, defaults, hash] = shot;
    (*this)(position, camera, medium, defaults.tone_map, hash);
  }

  void visit(Sampling& sampling) {
    auto& [gradients, seed, crop, objects] = static_cast<TraceSettings&>(sampling);
    (*this)(gradients, seed, crop, objects, sampling.sequence);
  }

  void visit(Image& image) {
    const std::array<int, 3> shape = {int(count(image.width())), int(count(image.height())),
                                      int(count(image.channels()))};
    if (shape[2] == 0) return;
    if (unpacking_) image = Image(shape[0], shape[1], shape[2]);
    copy(image.row(0, 0), sizeof(float) * image.stride() * shape[1] * shape[2]);
  }

  // It goes as it would in a file.
  void visit(FrameHeader& header) {
    ExrPart part = unpacking_ ? ExrPart() : exr_header(header);
    (*this)(part.window, part.display, part.text);
    if (unpacking_) header = parse_header("a packed frame", part);
  }

  void visit(LayerSet& layers) {
    for (const Layer& layer : kLayerTable) visit(layers.*layer.image);
  }

  void visit(Frame& frame) {
    visit(static_cast<FrameHeader&>(frame));
    visit(static_cast<LayerSet&>(frame));
    for (LayerSet& half : frame.halves) visit(half);
    for (LayerSet& batch : frame.batches) visit(batch);
    visit(frame.extra_layers);
  }

  bool unpacking_ = false;
  std::string packed_;
  std::string_view unread_;
  std::vector<std::shared_ptr<const Bitmap>> bitmaps_ = {nullptr};
};

template <class... Values>
std::string pack(const Values&... values) {
  Archive archive;
  archive(values...);
  return archive.take();
}

template <class Value>
Value unpack(std::string_view bytes) {
  Value value;
  Archive{bytes}(value);
  return value;
}

}  // namespace

std::string pack_scene(const Scene& scene, const Shot& shot) { return pack(scene, shot); }
std::string pack_sampling(const Sampling& sampling) { return pack(sampling); }
std::string pack_frame(const Frame& frame) { return pack(frame); }
Frame unpack_frame(std::string_view bytes) { return unpack<Frame>(bytes); }

Frame PackedScene::trace(std::string_view packed_sampling, SampleRange range) {
  std::call_once(unpacked_, [&] {
    Scene scene;
    Shot shot;
    Archive{bytes_}(scene, shot);
    view_.emplace(std::make_shared<World>(std::move(scene)), std::move(shot));
  });
  Accumulator sum(*view_, unpack<Sampling>(packed_sampling));
  sum.trace(range);
  return sum.take();
}

}  // namespace delray
