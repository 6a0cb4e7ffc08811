#include "scene/assets.h"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "core/files.h"
#include "core/threads.h"
#include "scene/paths.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

// The same however the way to the file is spelt. A link to it may have other neighbours.
fs::path identity(const fs::path& file) {
  return fs::canonical(fs::absolute(file).parent_path()) / file.filename();
}

std::vector<std::string> describe(const Replaced& replaced, const fs::path& file, float largest) {
  std::vector<std::string> notes;
  const auto note = [&](int64_t count, const char* what, float value) {
    if (count == 0) return;
    notes.push_back(fmt::format("{} has {} {} with a value that is {}, which counts as {:g}",
                                file.string(), count, count == 1 ? "texel" : "texels", what,
                                value));
  };
  note(replaced.infinite, "infinite", largest);
  note(replaced.undefined, "not a number", 0);
  note(replaced.negative, "negative", 0);
  return notes;
}

}  // namespace

void Assets::request_bitmaps(const Value& name, Decoding decoding, Texture& texture) {
  const std::map<int, fs::path> tiles = name.tiles();
  for (const auto& [number, path] : tiles) {
    texture.tiles.resize(number - kFirstTile + 1);
    texture.tiles.back() = request_bitmap(name, path, decoding);
    if (!texture.bitmap) texture.bitmap = texture.tiles.back();
    absorb(std::to_string(number));
  }
  if (!tiles.empty()) return;
  const auto path = name.file();
  texture.bitmap = path ? request_bitmap(name, *path, decoding) : std::make_shared<Bitmap>();
}

std::shared_ptr<const Bitmap> Assets::request_bitmap(const Value& name, const fs::path& path,
                                                     Decoding decoding) {
  const std::string extension = extension_of(path);
  const bool picture = extension == ".png" || extension == ".jpg" || extension == ".jpeg";
  if (decoding.texels == Texels::opacity && picture) decoding.texels = Texels::picture_opacity;
  std::shared_ptr<Bitmap>& bitmap = bitmaps_[{identity(path), decoding}];
  if (bitmap) return bitmap;
  bitmap = std::make_shared<Bitmap>();
  jobs_.push_back({name, fs::file_size(path), [=](Outcome& outcome) {
                     ImageFile image = read_image_file(
                         path, Orientation::as_stored,
                         is_color(decoding.texels) ? Content::color : Content::data);
                     const float largest = largest_texel(image);
                     const bool revised = image.revision > 0;
                     Replaced replaced;
                     *bitmap = make_bitmap(std::move(image), decoding, &replaced);
                     outcome.notes = describe(replaced, path, largest);
                     outcome.digest = digest(read_file(path));
                     // Stored frames of 0.1 had other texels from it, and must not be added to.
                     if (revised || replaced.infinite > 0) outcome.digest += "revised";
                   }});
  return bitmap;
}

std::shared_ptr<const Mesh> Assets::request_mesh(const Value& name) {
  const auto path = name.file();
  if (!path) return std::make_shared<Mesh>();
  std::shared_ptr<Mesh>& mesh = meshes_[identity(*path)];
  if (mesh) return mesh;
  mesh = std::make_shared<Mesh>();
  if (!is_mesh_file(*path)) {
    name.fail("a mesh must be an .obj or .wo3 file");
    return mesh;
  }
  jobs_.push_back({name, fs::file_size(*path), [=](Outcome& outcome) {
                     const std::string bytes = read_file(*path);
                     outcome.digest = digest(bytes);
                     const auto parse = extension_of(*path) == ".obj" ? parse_obj : parse_wo3;
                     *mesh = parse(bytes, path->string());
                     mesh->is_loaded = true;
                     outcome.notes = mesh->notes;
                   }});
  return mesh;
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
    if (!outcomes[i].error.empty()) jobs[i].name.fail(outcomes[i].error);
    for (const std::string& note : outcomes[i].notes) jobs[i].name.note(note);
  }
}

void Assets::absorb(std::string_view text) { digests_ += digest(text); }

std::string Assets::hash() const { return digest(digests_); }

}  // namespace delray
