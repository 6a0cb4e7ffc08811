#include "pipeline/reconstruct_files.h"

#include <algorithm>

#include "core/allowance.h"
#include "core/text.h"
#include "image/exr.h"
#include "image/image_file.h"
#include "pipeline/budget.h"
#include "pipeline/finishing.h"

namespace delray {
namespace {

// Normals are often saved as X, Y and Z, which no picture is. Empty for any other file.
Image read_vectors(const std::string& path) {
  if (!is_exr(path)) return {};
  const ExrPart part = read_exr_parts(path).front();
  std::string suffixes;
  for (const std::string& name : part.channels) {
    suffixes += lower_case(name).substr(name.size() - 1);
  }
  if (suffixes != "xyz") return {};
  Image image(part.window.width, part.window.height, 3);
  const std::vector<std::string>& names = part.channels;
  read_exr_planes(path, part,
                  {{names[0], &image, 0}, {names[1], &image, 1}, {names[2], &image, 2}});
  return image;
}

// Grey is repeated for each of the layer's channels, and alpha is dropped.
Image read_buffer(const std::string& path, const Layer& layer) {
  if (Image vectors = read_vectors(path); !vectors.empty()) return vectors;
  if (is_frame_file(path)) {
    throw Error("{} is a whole frame, not one buffer: give it without an option", path);
  }
  ImageFile file = read_image_file(path, Orientation::as_stored,
                                   layer.is_color() ? Content::color : Content::data);
  if (file.storage != Storage::linear_float) {
    throw Error("{} holds whole numbers; a buffer must be an EXR or PFM file", path);
  }
  if (file.channels == layer.channels()) return std::move(file.floats);
  Image image(file.width, file.height, layer.channels());
  for (int c = 0; c < image.channels(); ++c) {
    for (int y = 0; y < file.height; ++y) {
      std::copy_n(file.floats.row(file.channels < 3 ? 0 : c, y), file.width, image.row(c, y));
    }
  }
  return image;
}

Frame read_input(const ReconstructRequest& request) {
  Frame frame;
  if (!request.frame.empty()) frame = read_frame(request.frame);
  for (const Layer& layer : kLayerTable) {
    const auto file = request.buffers.find(buffer_option(layer));
    if (!layer.is_buffer() || file == request.buffers.end() || file->second.empty()) continue;
    frame.*layer.image = read_buffer(file->second, layer);
    // The frame's mixed primal would be used in place of the primal that was asked for.
    if (layer.image == &Frame::primal) frame.mixed_primal = {};
  }
  if (request.frame.empty()) {
    if (frame.primal.empty()) throw UsageError("give a frame EXR, or buffers with --primal");
    frame.full_width = frame.primal.width();
    frame.full_height = frame.primal.height();
    frame.window = {0, 0, frame.full_width, frame.full_height};
  }
  if (request.spp > 0 && frame.samples.empty()) frame.samples = {{0, request.spp}};
  if (request.spp > 0 && request.spp != frame.spp()) {
    throw UsageError("{} has {} samples per pixel, not {}", request.frame, frame.spp(),
                     request.spp);
  }
  return frame;
}

bool has_buffers(const ReconstructRequest& request) {
  return std::ranges::any_of(request.buffers,
                             [](const auto& entry) { return !entry.second.empty(); });
}

Finishing finishing_for(const ReconstructRequest& request, bool gradients) {
  Finishing finishing;
  finishing.reconstruction = method_for_saved(gradients, request.method, request.prior);
  if (request.intermediates) change_setting(finishing.reconstruction, "intermediates", "on");
  return finishing;
}

Guard guard_outputs(const ReconstructRequest& request, const Notify& notify) {
  Guard guard(request.restart, notify);
  guard.add_updated_input(request.frame);
  for (const auto& [option, file] : request.buffers) guard.add_input(file);
  // Other buffers take the place of the frame's samples.
  Holding in_exr = has_buffers(request) ? Holding{} : holding_of(request.frame);
  in_exr.raw &= request.layers == Layers::all;
  in_exr.error_bars = !request.method.empty() && !is_biased(parse_reconstruction(request.method));
  for (const std::filesystem::path& output : request.outputs) {
    guard.check(output, output_format(output) == OutputFormat::exr ? in_exr : Holding{});
  }
  return guard;
}

// `unread_channels` are those that the frame will have, and that are not in memory yet.
void require_memory_for(const FrameHeader& frame, const Finishing& finishing, int unread_channels) {
  const Window& window = frame.window;
  require_memory(
      Image::bytes(window, unread_channels) + finishing_bytes(window, finishing, frame.sequence),
      fmt::format("{} at {}x{}", finishing.reconstruction.method, window.width, window.height));
}

}  // namespace

std::string buffer_option(const Layer& layer) {
  std::string option = "--" + std::string(layer.name());
  std::ranges::replace(option, '_', '-');
  return option;
}

Frame reconstruct_files(const ReconstructRequest& request, const Notify& notify) {
  // A mistyped method is reported before a large frame is read.
  if (!request.method.empty()) parse_reconstruction(request.method);
  const Guard guard = guard_outputs(request, notify);
  int channels = 0;
  for (const Layer& layer : kLayerTable) {
    if (layer.is_buffer() || layer.origin == Layer::Origin::finishing) channels += layer.channels();
  }
  if (!request.frame.empty()) {
    const FrameHeader header = read_frame_header(request.frame);
    channels = count_channels(request.frame);
    require_memory_for(header, finishing_for(request, header.integrator != Integrator::path),
                       channels);
  }
  Frame frame = read_input(request);
  const Finishing finishing = finishing_for(request, !frame.dx.empty() || !frame.dy.empty());
  require_memory_for(frame, finishing, 0);
  require_room_for(request.outputs, frame.window, request.layers == Layers::all ? channels : 3);
  finish_frame(frame, finishing, notify);
  Attempts attempts;
  for (const std::filesystem::path& output : request.outputs) {
    attempts.make([&] { write_output(output, frame, request.layers, guard); });
  }
  attempts.throw_failures();
  return frame;
}

}  // namespace delray
