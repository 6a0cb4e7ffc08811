#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <functional>

#include "frame/frame.h"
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

// `table` is that of the command line.
template <class Options, class Entry>
Options apply_words(const std::vector<Entry>& table, const Words& words) {
  Options options;
  for (const auto& [name, value] : words) {
    const auto option = std::ranges::find(table, name, &Entry::name);
    if (option == table.end()) throw UsageError("there is no option --{}", name);
    if (option->form.empty() != value.empty()) {
      throw UsageError("--{} takes {}", name, value.empty() ? option->form : "True or False");
    }
    option->apply(options, value);
  }
  return options;
}

inline RenderOptions read_options(Task task, const Words& words) {
  return apply_words<RenderOptions>(options_of(task), words);
}

void bind_frame(nb::module_& module);
void bind_scene(nb::module_& module);
void bind_render(nb::module_& module);
void bind_images(nb::module_& module);
void bind_study(nb::module_& module);

}  // namespace delray::python
