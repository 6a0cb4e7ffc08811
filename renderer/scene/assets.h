#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "scene/bitmap.h"
#include "scene/fields.h"
#include "scene/mesh.h"

namespace delray {

// The files that a scene names. Each is read once, and all side by side: what a request returns
// stays empty until load(), and for good if the file has a problem.
class Assets {
 public:
  // `name` is where the scene names the file; problems are reported there.
  void request_bitmaps(const Value& name, Decoding decoding, Texture& texture);
  std::shared_ptr<const Mesh> request_mesh(const Value& name);
  // Of a mesh that has been loaded.
  std::shared_ptr<const Mesh> request_computed_normals(const std::shared_ptr<const Mesh>& mesh);

  // Reads what has been requested since the last call.
  void load();

  // Counts more text toward the hash.
  void absorb(std::string_view text);
  // Of the contents of the files and texts, in the order that they were given.
  std::string hash() const;

 private:
  struct Outcome {
    std::string digest, error;
    std::vector<std::string> notes;
  };
  struct Job {
    Value name;
    uintmax_t bytes;
    std::function<void(Outcome&)> run;
  };

  std::shared_ptr<const Bitmap> request_bitmap(const Value& name, const std::filesystem::path& path,
                                               Decoding decoding);

  std::map<std::pair<std::filesystem::path, Decoding>, std::shared_ptr<Bitmap>> bitmaps_;
  std::map<std::filesystem::path, std::shared_ptr<Mesh>> meshes_;
  std::map<const Mesh*, std::shared_ptr<Mesh>> smoothed_;
  std::vector<Job> jobs_;
  std::string digests_;
};

}  // namespace delray
