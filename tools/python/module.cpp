#include "bindings.h"
#include "core/threads.h"
#include "pipeline/machine.h"

namespace delray::python {

void compute(int threads, const std::function<void()>& work) {
  if (threads < 0 || threads > kMaxThreads) {
    throw UsageError("--threads takes numbers from 1 to {}", kMaxThreads);
  }
  const nb::gil_scoped_release release;
  with_threads(threads > 0 ? threads : default_threads(), work);
}

void log_message(const std::string& message) {
  const nb::gil_scoped_acquire acquire;
  nb::module_::import_("logging").attr("getLogger")("delray").attr("warning")("%s", message);
}

}  // namespace delray::python

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param): the macro's own
  using namespace delray;
  using namespace delray::python;
  module.attr("version") = DELRAY_VERSION;
  const nb::exception<Error> error(module, "Error", PyExc_RuntimeError);
  const nb::exception<UsageError> usage_error(module, "UsageError", error);
  bind_frame(module);
  bind_scene(module);
  bind_render(module);
  bind_images(module);
  bind_study(module);
}
