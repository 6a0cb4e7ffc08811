#include "scene/assets.h"

#include <xxhash.h>

#include <algorithm>
#include <atomic>
#include <numeric>

#include "core/files.h"
#include "core/threads.h"
#include "scene/paths.h"

namespace delray {
namespace {

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

Mesh parse_mesh(std::string_view bytes, const std::filesystem::path& path) {
  if (extension_of(path) == ".wo3") return parse_wo3(bytes, path.string());
  if (extension_of(path) == ".obj") return parse_obj(bytes, path.string());
  throw Error("{}: a mesh must be an .obj or .wo3 file", path.string());
}

std::shared_ptr<const Bitmap> Assets::request_bitmap(const Value& name, Texels texels) {
  const auto path = name.file();
  if (!path) return std::make_shared<Bitmap>();
  const std::string extension = extension_of(*path);
  const bool picture = extension == ".png" || extension == ".jpg" || extension == ".jpeg";
  if (texels == Texels::opacity && picture) texels = Texels::picture_opacity;
  std::shared_ptr<Bitmap>& bitmap = bitmaps_[{*path, texels}];
  if (bitmap) return bitmap;
  bitmap = std::make_shared<Bitmap>();
  jobs_.push_back({name, *path, [=](std::string_view, std::vector<std::string>&) {
                     *bitmap = make_bitmap(read_image_file(*path), texels);
                   }});
  return bitmap;
}

std::shared_ptr<const Mesh> Assets::request_mesh(const Value& name, Normals normals) {
  const auto path = name.file();
  if (!path) return std::make_shared<Mesh>();
  std::shared_ptr<Mesh>& mesh = meshes_[{*path, normals}];
  if (mesh) return mesh;
  mesh = std::make_shared<Mesh>();
  jobs_.push_back({name, *path, [=](std::string_view bytes, std::vector<std::string>& notes) {
                     *mesh = parse_mesh(bytes, *path);
                     if (normals == Normals::computed ||
                         (normals == Normals::file_or_computed && !mesh->has_normals)) {
                       *mesh = with_computed_normals(*mesh);
                     }
                     notes = mesh->notes;
                     if (mesh->triangles.empty()) notes.emplace_back("it has no faces to render");
                   }});
  return mesh;
}

void Assets::load() {
  struct Outcome {
    uintmax_t size = 0;
    std::string digest, error;
    std::vector<std::string> notes;
  };
  const std::vector<Job> jobs = std::exchange(jobs_, {});
  if (jobs.empty()) return;
  std::vector<Outcome> outcomes(jobs.size());
  std::vector<size_t> order(jobs.size());
  std::iota(order.begin(), order.end(), 0);
  for (const size_t i : order) outcomes[i].size = std::filesystem::file_size(jobs[i].path);
  // Largest first, so that no thread is left with a big file at the end.
  std::ranges::sort(order, std::greater(), [&](size_t i) { return outcomes[i].size; });

  std::atomic<size_t> taken = 0;
  parallel_for(int(jobs.size()), [&](int) {
    const size_t i = order[taken++];
    try {
      const std::string bytes = read_file(jobs[i].path);
      outcomes[i].digest = digest(bytes);
      jobs[i].decode(bytes, outcomes[i].notes);
    } catch (const Error& error) {
      outcomes[i].error = error.what();
    }
  });

  for (size_t i = 0; i < jobs.size(); ++i) {
    digests_ += outcomes[i].digest;
    if (!outcomes[i].error.empty()) jobs[i].name.fail(outcomes[i].error);
    for (const std::string& note : outcomes[i].notes) {
      jobs[i].name.note(jobs[i].path.filename().string() + ": " + note);
    }
  }
}

void Assets::absorb(std::string_view text) { digests_ += digest(text); }

std::string Assets::hash() const { return digest(digests_); }

}  // namespace delray
