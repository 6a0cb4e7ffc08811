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

// Where a mesh's vertex normals come from.
enum class Normals { file, file_or_computed, computed };

// The files that a scene names. Each is read once, and all side by side: what a request returns
// stays empty until load(), and for good if the file has a problem.
class Assets {
 public:
  // `name` is where the scene names the file; problems are reported there.
  std::shared_ptr<const Bitmap> request_bitmap(const Value& name, Texels texels);
  std::shared_ptr<const Mesh> request_mesh(const Value& name, Normals normals);

  // Reads what has been requested since the last call.
  void load();

  // Counts more text toward the hash.
  void absorb(std::string_view text);
  // Of the contents of the files and texts, in the order that they were given.
  std::string hash() const;

 private:
  struct Job {
    Value name;
    std::filesystem::path path;
    std::function<void(std::string_view bytes, std::vector<std::string>& notes)> decode;
  };

  std::map<std::pair<std::filesystem::path, Texels>, std::shared_ptr<Bitmap>> bitmaps_;
  std::map<std::pair<std::filesystem::path, Normals>, std::shared_ptr<Mesh>> meshes_;
  std::vector<Job> jobs_;
  std::string digests_;
};

// Reads an OBJ or wo3 file's contents, by its extension.
Mesh parse_mesh(std::string_view bytes, const std::filesystem::path& path);

}  // namespace delray
