#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "scene/bitmap.h"
#include "scene/mesh.h"
#include "scene/report.h"

namespace delray {

// `source` names the file in errors.
using MeshParser = std::function<Mesh(std::string_view bytes, const std::string& source)>;

// A scene's meshes and images, from files or from memory. Each file is read once, and all side by
// side: what a request returns stays empty until load(), and for good if it has a problem. Problems
// are reported at the place that is given with it.
class Assets {
 public:
  explicit Assets(Report& report) : report_(report) {}

  std::shared_ptr<const Bitmap> request_bitmap(const Place& place,
                                               const std::filesystem::path& path,
                                               Decoding decoding);
  std::shared_ptr<const Bitmap> request_bitmap(const Place& place, ImageFile image,
                                               Decoding decoding);
  std::shared_ptr<const Mesh> request_mesh(const Place& place, const std::filesystem::path& path,
                                           const MeshParser& parse);
  // Its indices and numbers are checked.
  std::shared_ptr<const Mesh> request_mesh(const Place& place, Mesh mesh);
  // Of a mesh that has been loaded.
  std::shared_ptr<const Mesh> request_computed_normals(const std::shared_ptr<const Mesh>& mesh);

  // Does what has been requested since the last call.
  void load();

  // Adds a text's digest to those of the files.
  void absorb(std::string_view text);
  // Of the contents of the files and texts, in the order that they were given.
  const std::string& digests() const { return digests_; }

 private:
  struct Outcome {
    std::string digest, error;
    std::vector<std::string> notes;
  };
  struct Job {
    Place place;
    uintmax_t bytes;
    std::function<void(Outcome&)> run;
  };

  Report& report_;
  std::map<std::pair<std::filesystem::path, Decoding>, std::shared_ptr<Bitmap>> bitmaps_;
  std::map<std::filesystem::path, std::shared_ptr<Mesh>> meshes_;
  std::map<const Mesh*, std::shared_ptr<Mesh>> smoothed_;
  std::vector<Job> jobs_;
  std::string digests_;
};

}  // namespace delray
