#include "world/accelerator.h"

#if DELRAY_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "core/dispatch.h"
#include "core/error.h"
#include "world/triangle_pairs.h"

namespace delray {
namespace {

// Fewer triangles are built too soon to gain from pairs.
constexpr size_t kLeastPaired = 1 << 21;

// Embree keeps to the instruction set that our own kernels use, and packets are one vector wide.
const char* device_settings() {
  return instruction_set() == InstructionSet::avx2 ? "max_isa=avx2" : "";
}
bool has_wide_packets() { return instruction_set() == InstructionSet::avx512; }

int32_t instance_number(const int32_t* first_primitives, unsigned id) {
  return id == RTC_INVALID_GEOMETRY_ID ? kNone : first_primitives[id];
}

// What the filter needs. Embree hands back the address of the first member.
struct Query {
#if RTC_VERSION_MAJOR >= 4
  RTCRayQueryContext context;
#else
  RTCIntersectContext context;
#endif
  const int32_t* first_primitives;
  std::vector<Crossing<float>>* crossings;
};

#if RTC_VERSION_MAJOR >= 4
constexpr RTCSceneFlags kFilterOfQuery = RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS;
#else
constexpr RTCSceneFlags kFilterOfQuery = RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION;
#endif

// The calls that differ between Embree 3 and 4.
class Caster {
 public:
  Caster(RTCScene scene, bool coherent, const int32_t* first_primitives,
         std::vector<Crossing<float>>* crossings)
      : scene_(scene), query_{{}, first_primitives, crossings} {
#if RTC_VERSION_MAJOR >= 4
    rtcInitRayQueryContext(&query_.context);
    rtcInitIntersectArguments(&intersect_);
    rtcInitOccludedArguments(&occluded_);
    intersect_.context = occluded_.context = &query_.context;
    if (coherent) intersect_.flags = occluded_.flags = RTC_RAY_QUERY_FLAG_COHERENT;
#else
    rtcInitIntersectContext(&query_.context);
    if (coherent) query_.context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
#endif
  }

#if RTC_VERSION_MAJOR >= 4
  void filter_all(RTCFilterFunctionN filter) {
    occluded_.filter = filter;
    occluded_.flags = RTCRayQueryFlags(occluded_.flags | RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER);
  }
  void cast(const int* valid, RTCRayHit16& rays) {
    rtcIntersect16(valid, scene_, &rays, &intersect_);
  }
  void cast(const int* valid, RTCRayHit8& rays) {
    rtcIntersect8(valid, scene_, &rays, &intersect_);
  }
  void cast(const int* valid, RTCRay16& rays) { rtcOccluded16(valid, scene_, &rays, &occluded_); }
  void cast(const int* valid, RTCRay8& rays) { rtcOccluded8(valid, scene_, &rays, &occluded_); }
#else
  void filter_all(RTCFilterFunctionN filter) { query_.context.filter = filter; }
  void cast(const int* valid, RTCRayHit16& rays) {
    rtcIntersect16(valid, scene_, &query_.context, &rays);
  }
  void cast(const int* valid, RTCRayHit8& rays) {
    rtcIntersect8(valid, scene_, &query_.context, &rays);
  }
  void cast(const int* valid, RTCRay16& rays) {
    rtcOccluded16(valid, scene_, &query_.context, &rays);
  }
  void cast(const int* valid, RTCRay8& rays) {
    rtcOccluded8(valid, scene_, &query_.context, &rays);
  }
#endif

 private:
  RTCScene scene_;
  Query query_;
#if RTC_VERSION_MAJOR >= 4
  RTCIntersectArguments intersect_;
  RTCOccludedArguments occluded_;
#endif
};

// Notes each hit and lets the shadow ray go on.
void record_crossings(const RTCFilterFunctionNArguments* args) {
  const Query& query = *reinterpret_cast<const Query*>(args->context);
  const unsigned n = args->N;
  for (unsigned i = 0; i < n; ++i) {
    if (args->valid[i] == 0) continue;
    args->valid[i] = 0;
    const int32_t primitive = query.first_primitives[RTCHitN_geomID(args->hit, n, i)] +
                              int32_t(RTCHitN_primID(args->hit, n, i));
    const int32_t instance =
        instance_number(query.first_primitives, RTCHitN_instID(args->hit, n, i, 0));
    query.crossings->push_back(
        {int32_t(RTCRayN_id(args->ray, n, i)),
         {primitive, RTCRayN_tfar(args->ray, n, i), RTCHitN_u(args->hit, n, i),
          RTCHitN_v(args->hit, n, i), instance}});
  }
}

template <class Packet>
constexpr size_t kWidth = sizeof(Packet::tfar) / sizeof(float);

template <class Packet>
void fill(Packet& packet, int* valid, std::span<const int32_t> slots, const Ray<float>* rays) {
  for (size_t i = 0; i < kWidth<Packet>; ++i) {
    const int32_t slot = slots[std::min(i, slots.size() - 1)];
    const Ray<float>& ray = rays[slot];
    valid[i] = i < slots.size() ? -1 : 0;
    packet.org_x[i] = ray.origin.x;
    packet.org_y[i] = ray.origin.y;
    packet.org_z[i] = ray.origin.z;
    packet.dir_x[i] = ray.direction.x;
    packet.dir_y[i] = ray.direction.y;
    packet.dir_z[i] = ray.direction.z;
    packet.tfar[i] = ray.length;
    packet.id[i] = slot;
  }
  std::fill_n(packet.tnear, kWidth<Packet>, 0.0f);
  std::fill_n(packet.time, kWidth<Packet>, 0.0f);
  std::fill_n(packet.mask, kWidth<Packet>, ~0U);
  std::fill_n(packet.flags, kWidth<Packet>, 0U);
}

// Shading will want each hit's triangle and its vertices. They are fetched from memory while the
// next packet, and the one after it, are traced. GCC would drop a call that only prefetches.
[[gnu::always_inline]] inline void prefetch_triangles(const Scene& scene,
                                                      std::span<const int32_t> slots,
                                                      const Hit<float>* hits, bool vertices) {
  for (const int32_t slot : slots) {
    if (size_t(hits[slot].primitive) >= scene.triangles.size()) continue;
    const Triangle& triangle = scene.triangles[hits[slot].primitive];
    if (vertices) {
      for (const int32_t corner : triangle.vertices) __builtin_prefetch(&scene.vertices[corner]);
    } else {
      __builtin_prefetch(&triangle);
    }
  }
}

template <class Packet>
void intersect_packets(Caster& caster, const Scene& scene, const TrianglePairs& pairs,
                       std::span<const int32_t> slots, const Ray<float>* rays,
                       const int32_t* first_primitives, Hit<float>* hits) {
  constexpr size_t kCount = kWidth<decltype(Packet::ray)>;
  const bool fits_cache = scene.triangles.size() < 4096 && pairs.empty();
  // Each step of a packet's hits needs what the step before it has fetched.
  std::span<const int32_t> awaiting_pairs, awaiting_triangles;
  const auto fetch_ahead = [&](std::span<const int32_t> part) {
    if (!pairs.empty()) {
      for (const int32_t slot : part) pairs.prefetch(hits[slot]);
      std::swap(part, awaiting_pairs);
      for (const int32_t slot : part) pairs.resolve(hits[slot]);
    }
    prefetch_triangles(scene, part, hits, false);
    prefetch_triangles(scene, std::exchange(awaiting_triangles, part), hits, true);
  };
  for (size_t start = 0; start < slots.size(); start += kCount) {
    const auto part = slots.subspan(start, std::min(kCount, slots.size() - start));
    alignas(64) std::array<int, kCount> valid;
    alignas(64) Packet packet;
    fill(packet.ray, valid.data(), part, rays);
    std::fill_n(packet.hit.geomID, kCount, RTC_INVALID_GEOMETRY_ID);
    std::fill_n(packet.hit.instID[0], kCount, RTC_INVALID_GEOMETRY_ID);
    caster.cast(valid.data(), packet);
    for (size_t i = 0; i < part.size(); ++i) {
      const unsigned geometry = packet.hit.geomID[i];
      hits[part[i]] = geometry == RTC_INVALID_GEOMETRY_ID
                          ? Hit<float>{kNone, 0, 0, 0, kNone}
                          : Hit<float>{first_primitives[geometry] + int32_t(packet.hit.primID[i]),
                                       packet.ray.tfar[i], packet.hit.u[i], packet.hit.v[i],
                                       instance_number(first_primitives, packet.hit.instID[0][i])};
    }
    if (!fits_cache) fetch_ahead(part);
  }
  while (!awaiting_pairs.empty() || !awaiting_triangles.empty()) fetch_ahead({});
}

template <class Packet>
void occlude_packets(Caster& caster, std::span<const int32_t> slots, const Ray<float>* rays,
                     uint8_t* blocked) {
  constexpr size_t kCount = kWidth<Packet>;
  for (size_t start = 0; start < slots.size(); start += kCount) {
    const auto part = slots.subspan(start, std::min(kCount, slots.size() - start));
    alignas(64) std::array<int, kCount> valid;
    alignas(64) Packet packet;
    fill(packet, valid.data(), part, rays);
    caster.cast(valid.data(), packet);
    for (size_t i = 0; blocked && i < part.size(); ++i) blocked[part[i]] = packet.tfar[i] < 0;
  }
}

void occlude(Caster& caster, std::span<const int32_t> slots, const Ray<float>* rays,
             uint8_t* blocked) {
  if (has_wide_packets()) {
    occlude_packets<RTCRay16>(caster, slots, rays, blocked);
  } else {
    occlude_packets<RTCRay8>(caster, slots, rays, blocked);
  }
}

void put_in_order(std::vector<Crossing<float>>& crossings, int triangle_count) {
  const auto key = [](const Crossing<float>& crossing) {
    return std::tuple(crossing.slot, crossing.hit.distance, crossing.hit.instance,
                      crossing.hit.primitive);
  };
  std::sort(crossings.begin(), crossings.end(),
            [&](const Crossing<float>& a, const Crossing<float>& b) { return key(a) < key(b); });
  // A triangle that the builder has split is reported once for each part.
  const auto repeated = [&](const Crossing<float>& a, const Crossing<float>& b) {
    return a.slot == b.slot && a.hit.primitive == b.hit.primitive &&
           a.hit.instance == b.hit.instance && a.hit.primitive < triangle_count;
  };
  crossings.erase(std::unique(crossings.begin(), crossings.end(), repeated), crossings.end());
}

// Embree reads these with aligned loads, so they get buffers of their own: a vector and the radius.
void copy_points(RTCGeometry geometry, RTCBufferType type, RTCFormat format,
                 std::span<const RoundShape> shapes, Vec3f RoundShape::* member) {
  using Point = std::array<float, 4>;
  auto* points = static_cast<Point*>(
      rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(Point), shapes.size()));
  if (points == nullptr) throw std::bad_alloc();
  for (const RoundShape& shape : shapes) {
    const Vec3f& vector = shape.*member;
    *points++ = {vector.x, vector.y, vector.z, shape.radius};
  }
}

}  // namespace

struct Accelerator::Embree {
  std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> device{rtcNewDevice(device_settings()),
                                                           rtcReleaseDevice};
  using Flags = std::vector<bool>::const_iterator;
  using SceneHandle = std::unique_ptr<RTCSceneTy, void (*)(RTCScene)>;
  SceneHandle scene{nullptr, rtcReleaseScene};
  TrianglePairs pairs;                    // stand for the unshared triangles, unless empty
  std::vector<int32_t> first_primitives;  // of each geometry; for an instance, its index
  int triangle_count = 0;

  void check() const {
    const RTCError error = rtcGetDeviceError(device.get());
    if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (error != RTC_ERROR_NONE) throw Error("Embree failed with error code {}", int(error));
  }

  // In no order.
  void cross_all(std::span<const int32_t> slots, const Ray<float>* rays,
                 std::vector<Crossing<float>>& crossings) const {
    crossings.clear();
    Caster caster(scene.get(), false, first_primitives.data(), &crossings);
    caster.filter_all(record_crossings);
    occlude(caster, slots, rays, nullptr);
    for (Crossing<float>& crossing : crossings) pairs.resolve(crossing.hit);
  }

  SceneHandle new_scene() const {
    SceneHandle made(rtcNewScene(device.get()), rtcReleaseScene);
    rtcSetSceneBuildQuality(made.get(), RTC_BUILD_QUALITY_HIGH);
    // Without the first, rays slip between triangles that share an edge.
    rtcSetSceneFlags(made.get(), RTC_SCENE_FLAG_ROBUST | kFilterOfQuery);
    return made;
  }

  void attach(RTCScene target, RTCGeometry geometry, size_t number) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(target, geometry, unsigned(first_primitives.size()));
    rtcReleaseGeometry(geometry);
    first_primitives.push_back(int32_t(number));
  }

  // Makes one geometry of each run of shapes that are all opaque or all see-through.
  template <class Shape, class SetBuffers>
  void add(RTCScene target, RTCGeometryType type, std::span<const Shape> shapes,
           size_t first_primitive, Flags see_through, SetBuffers set_buffers) {
    for (size_t begin = 0, end = 0; begin < shapes.size(); begin = end) {
      const bool clear = see_through[shapes[begin].surface];
      while (end < shapes.size() && see_through[shapes[end].surface] == clear) ++end;
      RTCGeometry geometry = rtcNewGeometry(device.get(), type);
      set_buffers(geometry, &shapes[begin], end - begin);
      if (clear) rtcSetGeometryOccludedFilterFunction(geometry, record_crossings);
      attach(target, geometry, first_primitive + begin);
    }
  }

  // Uses of a mesh share one hierarchy if the same parts of it are see-through.
  template <class SetBuffers>
  void add_instances(const Scene& source, Flags see_through, SetBuffers set_buffers) {
    std::map<std::pair<int, std::vector<bool>>, SceneHandle> hierarchies;
    std::map<int, std::ranges::minmax_result<Triangle>> extremes;  // by surface
    std::vector<RTCScene> chosen;
    for (const Instance<float>& instance : source.instances) {
      const int first = instance.first_triangle;
      const auto triangles = std::span(source.triangles).subspan(first, instance.triangle_count);
      if (!extremes.contains(first)) {
        extremes[first] = std::ranges::minmax(triangles, {}, &Triangle::surface);
      }
      const auto flags = see_through + instance.surface_shift;
      const auto [entry, is_new] = hierarchies.try_emplace(
          {first, {flags + extremes[first].min.surface, flags + extremes[first].max.surface + 1}},
          nullptr, rtcReleaseScene);
      if (is_new) {
        entry->second = new_scene();
        add(entry->second.get(), RTC_GEOMETRY_TYPE_TRIANGLE, triangles, first, flags, set_buffers);
        rtcCommitScene(entry->second.get());
      }
      chosen.push_back(entry->second.get());
    }
    for (size_t i = 0; i < chosen.size(); ++i) {
      RTCGeometry geometry = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_INSTANCE);
      rtcSetGeometryInstancedScene(geometry, chosen[i]);
      rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, &source.instances[i]);
      attach(scene.get(), geometry, i);
    }
  }
};

Accelerator::Accelerator(const Scene& scene, const std::vector<bool>& see_through)
    : Accelerator(scene, see_through, kLeastPaired) {}

Accelerator::Accelerator(const Scene& scene, const std::vector<bool>& see_through,
                         size_t least_paired)
    : scene_(scene), embree_(std::make_unique<Embree>()) {
  embree_->check();
  embree_->scene = embree_->new_scene();
  embree_->triangle_count = int(scene.triangles.size());

  // Every shared vector is followed by another field, which gives Embree the padding it reads.
  const auto lend_buffers = [&]<class Shape>(RTCGeometry geometry, const Shape* first,
                                             size_t count) {
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               scene.vertices.data(), 0, sizeof(MeshVertex<float>),
                               scene.vertices.size());
    const RTCFormat format = first->vertices.size() == 3 ? RTC_FORMAT_UINT3 : RTC_FORMAT_UINT4;
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, format, first, 0, sizeof(Shape),
                               count);
  };
  const auto copy_spheres = [](RTCGeometry geometry, const RoundShape* first, size_t count) {
    copy_points(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4, {first, count},
                &RoundShape::center);
  };
  const auto copy_disks = [&](RTCGeometry geometry, const RoundShape* first, size_t count) {
    copy_spheres(geometry, first, count);
    copy_points(geometry, RTC_BUFFER_TYPE_NORMAL, RTC_FORMAT_FLOAT3, {first, count},
                &RoundShape::z_axis);
  };
  RTCScene top = embree_->scene.get();
  const auto unshared = std::span(scene.triangles).first(scene.unshared_triangles());
  if (unshared.size() >= least_paired) embree_->pairs = TrianglePairs(unshared);
  if (embree_->pairs.empty()) {
    embree_->add(top, RTC_GEOMETRY_TYPE_TRIANGLE, unshared, 0, see_through.begin(), lend_buffers);
  } else {
    embree_->add(top, RTC_GEOMETRY_TYPE_QUAD, embree_->pairs.quads(), 0, see_through.begin(),
                 lend_buffers);
  }
  embree_->add(top, RTC_GEOMETRY_TYPE_SPHERE_POINT, std::span(scene.spheres),
               scene.triangles.size(), see_through.begin(), copy_spheres);
  embree_->add(top, RTC_GEOMETRY_TYPE_ORIENTED_DISC_POINT, std::span(scene.disks),
               scene.triangles.size() + scene.spheres.size(), see_through.begin(), copy_disks);
  embree_->add_instances(scene, see_through.begin(), lend_buffers);
  rtcCommitScene(embree_->scene.get());
  embree_->check();
}

Accelerator::~Accelerator() = default;

void Accelerator::intersect(std::span<const int32_t> slots, const Ray<float>* rays,
                            Coherence coherence, Hit<float>* hits) const {
  const int32_t* firsts = embree_->first_primitives.data();
  Caster caster(embree_->scene.get(), coherence == Coherence::camera, firsts, nullptr);
  if (has_wide_packets()) {
    intersect_packets<RTCRayHit16>(caster, scene_, embree_->pairs, slots, rays, firsts, hits);
  } else {
    intersect_packets<RTCRayHit8>(caster, scene_, embree_->pairs, slots, rays, firsts, hits);
  }
}

void Accelerator::find_blockers(std::span<const int32_t> slots, const Ray<float>* rays,
                                uint8_t* blocked, std::vector<Crossing<float>>& crossings) const {
  crossings.clear();
  Caster caster(embree_->scene.get(), false, embree_->first_primitives.data(), &crossings);
  occlude(caster, slots, rays, blocked);
  std::erase_if(crossings,
                [&](const Crossing<float>& crossing) { return blocked[crossing.slot] != 0; });
  for (Crossing<float>& crossing : crossings) embree_->pairs.resolve(crossing.hit);
  put_in_order(crossings, embree_->triangle_count);
}

void Accelerator::find_all(std::span<const int32_t> slots, const Ray<float>* rays,
                           std::vector<Crossing<float>>& crossings) const {
  embree_->cross_all(slots, rays, crossings);
  put_in_order(crossings, embree_->triangle_count);
}

void Accelerator::find_others(std::span<const int32_t> slots, const Ray<float>* rays,
                              const Crossing<float>* known,
                              std::vector<Crossing<float>>& crossings) const {
  embree_->cross_all(slots, rays, crossings);
  std::erase_if(crossings, [&](const Crossing<float>& crossing) {
    const Hit<float>& own = known[crossing.slot].hit;
    return crossing.hit.primitive == own.primitive && crossing.hit.instance == own.instance;
  });
  put_in_order(crossings, embree_->triangle_count);
}

}  // namespace delray
