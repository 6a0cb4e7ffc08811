#include <exception>

#include "bindings.h"
#include "pipeline/farm.h"
#include "pipeline/merge.h"

namespace delray::python {
namespace {

namespace fs = std::filesystem;

RenderHooks make_hooks(const nb::callable& progress, const nb::object& farm,
                       std::exception_ptr& interruption) {
  RenderHooks hooks;
  hooks.notify = log_message;
  // An exception from a callback waits until the samples have been saved.
  const auto call = [&interruption](const auto& work) {
    const nb::gil_scoped_acquire acquire;
    try {
      if (!interruption) work();
    } catch (const nb::python_error&) {
      interruption = std::current_exception();
    }
  };
  hooks.progress = [&progress, call](const Progress& now) {
    call([&] { progress(nb::cast(now, nb::rv_policy::copy)); });
  };
  hooks.should_stop = [&interruption, call] {
    call([] {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    });
    return bool(interruption);
  };
  if (farm.is_none()) return hooks;
  hooks.farm = [&farm](const Order& order) {
    const nb::gil_scoped_acquire acquire;
    farm(nb::cast(order, nb::rv_policy::reference));
  };
  return hooks;
}

using FrameWithInputs = std::pair<Frame, std::vector<fs::path>>;

FrameWithInputs render_scene(bool is_reference, const SceneInput& scene, const Words& words,
                             int threads, const nb::callable& progress, const nb::object& farm) {
  RenderOptions options = read_options(is_reference ? Task::reference : Task::render, words);
  options.scene = scene;
  RenderResult result;
  compute_with_hooks(threads, progress, farm, [&](const RenderHooks& hooks) {
    result = (is_reference ? reference : render)(options, hooks);
  });
  return {std::move(result.frame), std::move(result.inputs)};
}

FrameWithInputs merge_files(const std::vector<fs::path>& inputs, const Words& words, int threads,
                            const nb::callable& progress) {
  const RenderOptions options = read_options(Task::merge, words);
  RenderResult result;
  compute_with_hooks(threads, progress, nb::none(),
                     [&](const RenderHooks& hooks) { result = merge(inputs, options, hooks); });
  return {std::move(result.frame), std::move(result.inputs)};
}

void bind_farm(nb::module_& module) {
  const auto construct = [](PackedScene* scene, const nb::bytes& bytes) {
    new (scene) PackedScene({bytes.c_str(), bytes.size()});
  };
  nb::class_<PackedScene>(module, "PackedScene")
      .def("__init__", construct)
      .def("__setstate__", construct)
      .def("__getstate__", [](const PackedScene& scene) { return to_bytes(scene.bytes()); })
      .def("__sizeof__", [](const PackedScene& scene) { return scene.bytes().size(); })
      .def("trace", [](PackedScene& scene, const nb::bytes& sampling, int64_t begin, int64_t end,
                       int threads) {
        const std::string_view packed(sampling.c_str(), sampling.size());
        Frame frame;
        compute(threads, [&] { frame = scene.trace(packed, {begin, end}); });
        return frame;
      });

  nb::class_<Order>(module, "Order")
      .def("scene",
           [](const Order& order) { return to_bytes(pack_scene(order.scene, order.shot)); })
      .def("sampling", [](const Order& order) { return to_bytes(pack_sampling(order.sampling)); })
      .def("ranges", [](const Order& order) { return to_list(order.ranges); })
      .def("proceed", [](const Order& order, int64_t waiting) { return order.proceed(waiting); })
      .def("wants_delivery", [](const Order& order) { return order.wants_delivery(); })
      .def(
          "deliver",
          [](const Order& order, std::vector<Frame> frames) { order.deliver(std::move(frames)); },
          nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace

void compute_with_hooks(int threads, const nb::callable& progress, const nb::object& farm,
                        const std::function<void(const RenderHooks&)>& work) {
  std::exception_ptr interruption;
  const RenderHooks hooks = make_hooks(progress, farm, interruption);
  try {
    compute(threads, [&] { work(hooks); });
  } catch (const Stopped& stopped) {
    log_message(stopped.what());
  }
  if (interruption) std::rethrow_exception(interruption);
}

void bind_render(nb::module_& module) {
  nb::class_<Progress>(module, "Progress")
      .def(nb::init<int64_t, double, double>())
      .def_ro("spp", &Progress::spp)
      .def_ro("fraction", &Progress::fraction)
      .def_ro("seconds_left", &Progress::seconds_left)
      .def("__str__", [](const Progress& progress) { return describe(progress); });
  module.def("render", render_scene, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none());
  module.def("merge", merge_files);
  bind_farm(module);
}

}  // namespace delray::python
