#include "shading/camera_rays.h"
#include "transport/stages.h"

namespace delray::DELRAY_ISA {

void start_paths(const View& view, const Job& job, Wave& wave, const SlotList& slots) {
  wave.sky_guide = &view.sky_guide(job.first_sample);
  for_each_chunk(slots, [&](Int slot, Mask) {
    const Int pixel =
        gather(wave.pixel_y.data(), slot) * view.camera.width + gather(wave.pixel_x.data(), slot);
    const Path<Float> path{.throughput = Color::all(1.0f),
                           .medium = view.medium,
                           .radiance = Color::all(0.0f),
                           .flags = kWantsGuides | kUnscattered,
                           .roulette_scale = Color::all(1.0f),
                           .pdf = kInfinity,
                           .stream = make_stream(job.seed, pixel, gather(wave.sample.data(), slot)),
                           .lobe_pdf = 0.0f,
                           .base = slot};
    store(path, wave.paths.data(), slot);
  });
}

void aim_camera_rays(const View& view, const Job& job, Wave& wave, SlotList& slots) {
  SlotList& clear = wave.unstopped;
  clear.clear();
  for (const int32_t slot : slots) wave.contact_flags[slot] = 0;
  for_each_chunk(slots, [&](Int slot, Mask fresh) {
    const Path<Float> path = load(wave.paths.data(), slot);
    // With gradients, every pixel takes a sample at the same place within it. An offset's camera
    // ray through a pinhole is then its neighbour's, and need not be traced again.
    Stream<Float> pixel_stream = path.stream;
    if (job.gradients) pixel_stream.seed = make_stream(job.seed, -1, 0).seed;
    const CameraRay ray = camera_ray(view.camera, view.filter, gather(wave.pixel_x.data(), slot),
                                     gather(wave.pixel_y.data(), slot),
                                     draw(pixel_stream, kPixelDraw), draw_at(path, 0, kLensDraw));
    store(Ray<Float>{ray.origin, kInfinity, ray.direction}, wave.rays.data(), slot);
    push(clear, fresh & ray.clear, slot);
  });
  std::copy(clear.begin(), clear.end(), slots.data());
  slots.resize(clear.size());
}

}  // namespace delray::DELRAY_ISA
