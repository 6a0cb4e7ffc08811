#include "scene/assets.h"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "core/files.h"
#include "core/threads.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

// The same however the way to the file is spelt. A link to it may have other neighbours.
fs::path identity(const fs::path& file) {
  return fs::canonical(fs::absolute(file).parent_path()) / file.filename();
}

std::vector<std::string> describe(const Replaced& replaced, const std::string& name,
                                  float largest) {
  std::vector<std::string> notes;
  const auto note = [&](int64_t count, const char* what, float value) {
    if (count == 0) return;
    notes.push_back(fmt::format("{} has {} {} with a value that is {}, which counts as {:g}", name,
                                count, count == 1 ? "texel" : "texels", what, value));
  };
  note(replaced.infinite, "infinite", largest);
  note(replaced.undefined, "not a number", 0);
  note(replaced.negative, "negative", 0);
  return notes;
}

void check(const ImageFile& image) {
  const size_t values = size_t(image.width) * image.height * image.channels;
  const Image& floats = image.floats;
  const bool is_whole = image.storage == Storage::encoded_8_bit ? image.bytes.size() == values
                        : image.storage == Storage::encoded_16_bit
                            ? image.words.size() == values
                            : floats.width() == image.width && floats.height() == image.height &&
                                  floats.channels() == image.channels;
  if (image.width < 1 || image.height < 1 || image.channels < 1 || image.channels > 4 ||
      !is_whole) {
    throw Error("the image does not hold {}x{} pixels of 1 to 4 channels", image.width,
                image.height);
  }
}

void check(const Mesh& mesh) {
  const size_t count = mesh.vertices.size();
  if (!mesh.colors.empty() && mesh.colors.size() != count) {
    throw Error("the mesh has {} colours for {} vertices", mesh.colors.size(), count);
  }
  for (size_t i = 0; i < count; ++i) {
    const auto& [position, normal, uv] = mesh.vertices[i];
    const float color = mesh.colors.empty() ? 0 : mean(mesh.colors[i]);
    if (std::isfinite(mean(position) + mean(normal) + uv.x + uv.y + color)) continue;
    throw Error("vertex {} is not finite", i);
  }
  for (size_t i = 0; i < mesh.triangles.size(); ++i) {
    for (const int32_t vertex : mesh.triangles[i].vertices) {
      if (size_t(vertex) >= count)
        throw Error("triangle {} uses vertex {}, of {}", i, vertex, count);
    }
  }
}

}  // namespace

std::shared_ptr<const Bitmap> Assets::request_bitmap(const Place& place, const fs::path& path,
                                                     Decoding decoding) {
  std::shared_ptr<Bitmap>& bitmap = bitmaps_[{identity(path), decoding}];
  if (bitmap) return bitmap;
  bitmap = std::make_shared<Bitmap>();
  jobs_.push_back({place, fs::file_size(path), [=](Outcome& outcome) {
                     ImageFile image = read_image_file(
                         path, Orientation::as_stored,
                         is_color(decoding.texels) ? Content::color : Content::data);
                     const float largest = largest_texel(image);
                     const bool revised = image.revision > 0;
                     Replaced replaced;
                     *bitmap = make_bitmap(std::move(image), decoding, &replaced);
                     outcome.notes = describe(replaced, path.string(), largest);
                     outcome.digest = digest(read_file(path));
                     // Stored frames of 0.1 had other texels from it, and must not be added to.
                     if (revised || replaced.infinite > 0) outcome.digest += "revised";
                   }});
  return bitmap;
}

std::shared_ptr<const Bitmap> Assets::request_bitmap(const Place& place, ImageFile image,
                                                     Decoding decoding) {
  if (image.window == Window{}) image.window = image.display = {0, 0, image.width, image.height};
  const auto bitmap = std::make_shared<Bitmap>();
  const uintmax_t pixels = uintmax_t(image.width) * image.height;
  jobs_.push_back(
      {place, pixels, [=, held = std::make_shared<ImageFile>(std::move(image))](Outcome& outcome) {
         check(*held);
         const float largest = largest_texel(*held);
         Replaced replaced;
         *bitmap = make_bitmap(std::move(*held), decoding, &replaced);
         outcome.notes = describe(replaced, "the image", largest);
       }});
  return bitmap;
}

std::shared_ptr<const Mesh> Assets::request_mesh(const Place& place, const fs::path& path,
                                                 const MeshParser& parse) {
  std::shared_ptr<Mesh>& mesh = meshes_[identity(path)];
  if (mesh) return mesh;
  mesh = std::make_shared<Mesh>();
  jobs_.push_back({place, fs::file_size(path), [=](Outcome& outcome) {
                     const std::string bytes = read_file(path);
                     outcome.digest = digest(bytes);
                     *mesh = parse(bytes, path.string());
                     mesh->is_loaded = true;
                     outcome.notes = mesh->notes;
                     if (mesh->is_revised) outcome.digest += "revised";
                   }});
  return mesh;
}

std::shared_ptr<const Mesh> Assets::request_mesh(const Place& place, Mesh mesh) {
  const auto checked = std::make_shared<Mesh>();
  const uintmax_t bytes = mesh.vertices.size() * sizeof(Mesh::Vertex);
  jobs_.push_back({place, bytes, [=, held = std::make_shared<Mesh>(std::move(mesh))](Outcome&) {
                     check(*held);
                     *checked = std::move(*held);
                     checked->is_loaded = true;
                   }});
  return checked;
}

std::shared_ptr<const Mesh> Assets::request_computed_normals(
    const std::shared_ptr<const Mesh>& mesh) {
  std::shared_ptr<Mesh>& result = smoothed_[mesh.get()];
  if (result) return result;
  result = std::make_shared<Mesh>();
  jobs_.push_back({{}, mesh->vertices.size() * sizeof(Mesh::Vertex), [=](Outcome&) {
                     *result = with_computed_normals(*mesh);
                   }});
  return result;
}

void Assets::load() {
  const std::vector<Job> jobs = std::exchange(jobs_, {});
  if (jobs.empty()) return;
  // Largest first, so that no thread is left with a big file at the end.
  std::vector<size_t> order(jobs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](size_t i) { return jobs[i].bytes; });

  std::vector<Outcome> outcomes(jobs.size());
  std::atomic<size_t> taken = 0;
  parallel_for(int(jobs.size()), [&](int) {
    const size_t i = order[taken++];
    try {
      jobs[i].run(outcomes[i]);
    } catch (const Error& error) {
      outcomes[i].error = error.what();
    }
  });

  for (size_t i = 0; i < jobs.size(); ++i) {
    digests_ += outcomes[i].digest;
    if (!outcomes[i].error.empty()) report_.problem(jobs[i].place, outcomes[i].error);
    for (const std::string& note : outcomes[i].notes) report_.note(jobs[i].place, note);
  }
}

void Assets::absorb(std::string_view text) { digests_ += digest(text); }

}  // namespace delray
