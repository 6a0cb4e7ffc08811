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

// Three channels: grey is repeated, and alpha is dropped.
Image read_buffer(const std::string& path, Content content) {
  if (Image vectors = read_vectors(path); !vectors.empty()) return vectors;
  if (is_frame_file(path)) {
    throw Error("{} is a whole frame, not one buffer: give it without an option", path);
  }
  ImageFile file = read_image_file(path, Orientation::as_stored, content);
  if (file.storage != Storage::linear_float) {
    throw Error("{} holds whole numbers; a buffer must be an EXR or PFM file", path);
  }
  if (file.channels == 3) return std::move(file.floats);
  Image image(file.width, file.height, 3);
  for (int c = 0; c < 3; ++c) {
    for (int y = 0; y < file.height; ++y) {
      std::copy_n(file.floats.row(file.channels < 3 ? 0 : c, y), file.width, image.row(c, y));
    }
  }
  return image;
}

Frame read_input(const ReconstructRequest& request) {
  Frame frame;
  if (!request.frame.empty()) frame = read_frame(request.frame);
  for (const BufferName& buffer : buffer_names()) {
    const auto file = request.buffers.find(buffer.option);
    if (file == request.buffers.end() || file->second.empty()) continue;
    const bool is_data = buffer.layer == &Frame::normal || file->first.ends_with("-variance");
    frame.*buffer.layer = read_buffer(file->second, is_data ? Content::data : Content::color);
    // The frame's mixed primal would be used in place of the primal that was asked for.
    if (buffer.layer == &Frame::primal) frame.mixed_primal = {};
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
void require_memory_for(const Frame& frame, const Finishing& finishing, int unread_channels) {
  const Window& window = frame.window;
  require_memory(
      Image::bytes(window, unread_channels) +
          finishing_bytes(window, finishing, sequence_of(frame)),
      fmt::format("{} at {}x{}", finishing.reconstruction.method, window.width, window.height));
}

}  // namespace

const std::vector<BufferName>& buffer_names() {
  static const std::vector<BufferName> names = {
      {"--primal", "Colour from the base paths", &Frame::primal},
      {"--dx", "I(x+1,y) - I(x,y)", &Frame::dx},
      {"--dy", "I(x,y+1) - I(x,y), with y running down", &Frame::dy},
      {"--emission", "Added last; not in the primal or the gradients", &Frame::emission},
      {"--mixed-primal", "Colour from base and offset paths", &Frame::mixed_primal},
      {"--albedo", "From 0 to 1", &Frame::albedo},
      {"--normal", "From -1 to 1", &Frame::normal},
      {"--primal-variance", "Of the pixel's mean, as are those below", &Frame::primal_variance},
      {"--dx-variance", "", &Frame::dx_variance},
      {"--dy-variance", "", &Frame::dy_variance},
      {"--albedo-variance", "Zero if absent", &Frame::albedo_variance},
      {"--normal-variance", "Zero if absent", &Frame::normal_variance},
  };
  return names;
}

Frame reconstruct_files(const ReconstructRequest& request, const Notify& notify) {
  // A mistyped method is reported before a large frame is read.
  if (!request.method.empty()) parse_reconstruction(request.method);
  const Guard guard = guard_outputs(request, notify);
  int channels = 3 * int(buffer_names().size() + 1);
  if (!request.frame.empty()) {
    const Frame header = read_frame_header(request.frame);
    channels = count_channels(request.frame);
    require_memory_for(header, finishing_for(request, setting(header, "integrator") != "path"),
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
