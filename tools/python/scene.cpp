#include <nanobind/stl/shared_ptr.h>

#include "bindings.h"
#include "pipeline/loaded_scene.h"

namespace delray::python {
namespace {

using Points = nb::ndarray<const double, nb::shape<-1, 3>, nb::device::cpu>;
using Table = nb::ndarray<nb::numpy, double>;

// An array that owns its rows.
template <size_t kColumns>
Table table_of(std::vector<std::array<double, kColumns>> rows) {
  auto* held = new auto(std::move(rows));
  const nb::capsule owner(held, [](void* p) noexcept { delete static_cast<decltype(held)>(p); });
  return {held->data(), {held->size(), kColumns}, owner};
}

std::shared_ptr<const LoadedScene> load_source(const Source& source, const Words& words,
                                               int threads) {
  const RenderOptions options = read_options(Task::render, words);
  std::shared_ptr<const LoadedScene> scene;
  compute(threads, [&] { scene = load(source, options.overrides, log_message); });
  return scene;
}

std::optional<Table> bounds_of(const LoadedScene& scene, const std::optional<std::string>& object) {
  Box box;
  compute(1, [&] { box = object ? scene.bounds(*object) : scene.bounds(); });
  if (box.empty()) return {};
  return table_of<3>({{box.low.x, box.low.y, box.low.z}, {box.high.x, box.high.y, box.high.z}});
}

// A row for each ray: distance, position, normal, and the object's index, or -1.
Table intersect(const LoadedScene& scene, const Points& origins, const Points& directions,
                int threads) {
  if (origins.shape(0) != directions.shape(0)) throw UsageError("each origin needs one direction");
  std::vector<std::array<double, 8>> rows;
  compute(threads, [&] {
    std::vector<SceneRay> rays(origins.shape(0));
    for (size_t i = 0; i < rays.size(); ++i) {
      rays[i] = {{origins(i, 0), origins(i, 1), origins(i, 2)},
                 {directions(i, 0), directions(i, 1), directions(i, 2)}};
    }
    rows.reserve(rays.size());
    for (const auto& [distance, p, n, object] : scene.intersect(std::move(rays))) {
      rows.push_back({distance, p.x, p.y, p.z, n.x, n.y, n.z, double(object)});
    }
  });
  return table_of(std::move(rows));
}

}  // namespace

void bind_scene(nb::module_& module) {
  nb::class_<Source>(module, "Source")
      .def(
          "__init__",
          [](Source* source, std::filesystem::path path, std::optional<std::string> text) {
            new (source) Source{std::move(path), std::move(text)};
          },
          nb::arg(), nb::arg().none());
  nb::class_<LoadedScene>(module, "LoadedScene")
      .def("name", &LoadedScene::name)
      .def("objects", &LoadedScene::objects)
      .def("camera",
           [](const LoadedScene& scene) {
             return format_json(*describe_shot(scene.shot()).root.find("camera"));
           })
      .def("bounds", bounds_of, nb::arg().none())
      .def("intersect", intersect);
  nb::class_<SceneInput>(module, "SceneInput")
      .def(nb::init<const Source&>())
      .def(nb::init<const std::shared_ptr<const LoadedScene>&>());
  module.def("load", load_source);
}

}  // namespace delray::python
