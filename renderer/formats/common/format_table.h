#pragma once

// The file formats. Each has a folder beside this one, which defines the function in its line.

#include "formats/common/fields.h"
#include "formats/common/reading.h"

namespace delray {

// An extension, and its SceneReader. A file of any other extension goes to the first.
// clang-format off
#define DELRAY_SCENE_FORMATS(X) \
  X(".json", read_tungsten)

// An extension, and its MeshParser. Such a file is a mesh in any scene, and a scene by itself.
#define DELRAY_MESH_FORMATS(X) \
  X(".obj", parse_obj)         \
  X(".wo3", parse_wo3)
// clang-format on

#define DELRAY_DECLARE(extension, read) ShotDocument read(Reading& reading);
DELRAY_SCENE_FORMATS(DELRAY_DECLARE)
#undef DELRAY_DECLARE

#define DELRAY_DECLARE(extension, parse) \
  Mesh parse(std::string_view bytes, const std::string& source);
DELRAY_MESH_FORMATS(DELRAY_DECLARE)
#undef DELRAY_DECLARE

SceneReader scene_reader_of(const std::filesystem::path& path);
// Empty unless it is named as a mesh file.
MeshParser mesh_parser_of(const std::filesystem::path& path);

struct MeshFile {
  std::filesystem::path path;
  MeshParser parse;
};

// The file that a value names. Empty, with a problem reported, unless it exists and is a mesh.
std::optional<MeshFile> find_mesh_file(const Value& name);

}  // namespace delray
