#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <functional>

#include "image/frame.h"
#include "pipeline/render.h"

namespace delray::python {

namespace nb = nanobind;

// Height x width x channels, with any strides.
using Input = nb::ndarray<const float, nb::ndim<3>, nb::device::cpu>;
using Array = nb::ndarray<nb::numpy, float>;
// Each option's name and value, as on the command line.
using Words = std::vector<std::pair<std::string, std::string>>;

Image image_of(const Input& array);
// An array that owns the image. One channel gives two dimensions.
Array array_of(Image image);

nb::list to_list(const std::vector<SampleRange>& ranges);
inline nb::bytes to_bytes(const std::string& bytes) {
  return nb::bytes(bytes.data(), bytes.size());
}

// Runs `work` on that many threads (0: the default), without the interpreter's lock.
void compute(int threads, const std::function<void()>& work);
// To the logger "delray".
void log_message(const std::string& message);

// Gives `work` hooks that call back into Python. If a signal handler raises, as Ctrl-C's does, the
// work is told to stop, and that exception is raised once it has.
void compute_with_hooks(int threads, const nb::callable& progress, const nb::object& farm,
                        const std::function<void(const RenderHooks&)>& work);
RenderOptions read_options(Task task, const Words& words);

void bind_frame(nb::module_& module);
void bind_render(nb::module_& module);
void bind_images(nb::module_& module);

}  // namespace delray::python
