#include <nanobind/stl/tuple.h>

#include "bindings.h"
#include "core/threads.h"
#include "frame/frame_sum.h"
#include "frame/header_text.h"
#include "frame/named_images.h"
#include "pipeline/farm.h"

namespace delray::python {
namespace {

// The image's own memory, which `owner` keeps alive.
Array view_of(Image& image, nb::handle owner) {
  const std::array<size_t, 3> shape = {size_t(image.height()), size_t(image.width()),
                                       size_t(image.channels())};
  const std::array<int64_t, 3> strides = {image.stride(), 1, image.stride() * image.height()};
  return {image.row(0, 0), image.channels() == 1 ? 2U : 3U, shape.data(), owner, strides.data()};
}

nb::dict layers_of(nb::pointer_and_handle<Frame> self) {
  nb::dict layers;
  for (const auto& [name, image] : named_images(*self.p)) {
    if (!image->empty()) layers[name.text.c_str()] = view_of(*image, self.h);
  }
  return layers;
}

Image& raw_layer(Frame& frame, const std::string& name) {
  if (const Layer* layer = find_layer(name); layer != nullptr && layer->is_raw()) {
    return frame.*layer->image;
  }
  throw UsageError("a frame has no raw layer named \"{}\"", name);
}

Frame frame_of_layers(const std::map<std::string, Input>& layers, int64_t spp, int threads) {
  Frame frame;
  compute(threads, [&] {
    for (const auto& [name, array] : layers) raw_layer(frame, name) = image_of(array);
  });
  frame.full_width = frame.primal.width();
  frame.full_height = frame.primal.height();
  frame.window = {0, 0, frame.full_width, frame.full_height};
  if (spp > 0) frame.samples = {{0, spp}};
  return frame;
}

}  // namespace

Image image_of(const Input& array) {
  Image image(int(array.shape(1)), int(array.shape(0)), int(array.shape(2)));
  const auto view = array.view();
  parallel_blocks(image.height(), 16, [&](int begin, int end) {
    for (int y = begin; y < end; ++y) {
      for (int c = 0; c < image.channels(); ++c) {
        for (int x = 0; x < image.width(); ++x) image.at(c, x, y) = view(y, x, c);
      }
    }
  });
  return image;
}

nb::list to_list(const std::vector<SampleRange>& ranges) {
  nb::list list;
  for (const SampleRange& range : ranges) list.append(nb::make_tuple(range.begin, range.end));
  return list;
}

Array array_of(Image image) {
  auto* kept = new Image(std::move(image));
  const nb::capsule owner(kept,
                          [](void* pointer) noexcept { delete static_cast<Image*>(pointer); });
  return view_of(*kept, owner);
}

void bind_frame(nb::module_& module) {
  nb::class_<Frame>(module, "Frame")
      .def_static("from_layers", frame_of_layers)
      .def_static("read",
                  [](const std::filesystem::path& path, int threads) {
                    Frame frame;
                    compute(threads, [&] { frame = read_frame(path); });
                    return frame;
                  })
      .def("write",
           [](const Frame& frame, const std::filesystem::path& path, bool restart,
              const std::vector<std::filesystem::path>& inputs) {
             compute(0, [&] {
               Guard guard(restart, log_message);
               for (const std::filesystem::path& input : inputs) guard.add_input(input);
               write_output(path, frame, Layers::all, guard);
             });
           })
      .def("layers", layers_of)
      .def_ro("seed", &Frame::seed)
      .def_ro("relmse", &Frame::relmse)
      .def_prop_ro("settings", [](const Frame& frame) { return settings_text(frame); })
      .def_prop_ro("seconds", [](const Frame& frame) { return seconds_by_stage(frame); })
      .def_prop_ro("spp", [](const Frame& frame) { return frame.spp(); })
      .def_prop_ro("window",
                   [](const Frame& frame) {
                     const Window& window = frame.window;
                     return std::tuple(window.x, window.y, window.width, window.height);
                   })
      .def_prop_ro("samples", [](const Frame& frame) { return to_list(frame.samples); })
      .def("__sizeof__", [](const Frame& frame) { return int64_t(bytes_of(frame)); })
      .def("__getstate__", [](const Frame& frame) { return to_bytes(pack_frame(frame)); })
      .def("__setstate__", [](Frame& frame, const nb::bytes& bytes) {
        new (&frame) Frame(unpack_frame({bytes.c_str(), bytes.size()}));
      });

  // Dask may use an input again, so neither is changed.
  module.def("add_frames", [](const Frame& first, const Frame& second, int threads) {
    Frame sum;
    compute(threads, [&] {
      sum = first;
      add_frame(sum, second);
    });
    return sum;
  });
}

}  // namespace delray::python
