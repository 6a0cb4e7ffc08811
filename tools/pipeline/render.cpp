#include "pipeline/render.h"

#include "blur/blur.h"
#include "core/files.h"
#include "core/stopwatch.h"
#include "image/image_file.h"
#include "reconstruct/reconstruct.h"
#include "scene/load.h"
#include "transport/tracer.h"

namespace delray {

RenderResult render(const RenderOptions& options, const RenderHooks& hooks) {
  RenderResult result;
  Stopwatch watch;
  const auto lap = [&](const char* name) {
    result.seconds[name] = std::exchange(watch, {}).seconds();
  };
  const World world(load_scene(options.scene, options.overrides, hooks.notify));
  lap("load");

  const RenderDefaults& defaults = world.scene.defaults;
  std::string method = options.reconstruct.empty() ? defaults.reconstruct : options.reconstruct;
  if (method.empty()) method = options.gradients ? default_reconstruction() : "none";
  const Reconstruction reconstruction = parse_reconstruction(method);
  result.written = options.outputs;
  for (const auto& path : result.written) {
    output_format(path);
    require_writable(path);
  }
  {
    Tracer tracer(world, {options.gradients, options.seed, options.crop, {}});
    tracer.trace(options.samples.value_or(SampleRange{0, defaults.spp}));
    result.frame = tracer.frame();
    result.rays = tracer.rays();
    if (tracer.bad_samples() > 0) hooks.notify(fmt::format("{} bad samples", tracer.bad_samples()));
  }
  lap("render");
  reconstruct(result.frame, reconstruction, hooks.notify);
  lap("reconstruct");
  for (const auto& spec : options.blurs) blur_frame(result.frame, parse_blur(spec));
  lap("post");
  result.frame.seconds = result.seconds;
  for (const auto& path : result.written) write_output(path, result.frame, options.layers);
  lap("write");
  return result;
}

}  // namespace delray
