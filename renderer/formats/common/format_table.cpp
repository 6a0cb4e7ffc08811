#include "formats/common/format_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace delray {
namespace {

#define DELRAY_ROW(extension, function) std::pair{std::string_view(extension), &(function)},
constexpr std::array kSceneFormats = std::to_array({DELRAY_SCENE_FORMATS(DELRAY_ROW)});
constexpr std::array kMeshFormats = std::to_array({DELRAY_MESH_FORMATS(DELRAY_ROW)});
#undef DELRAY_ROW

// Null if the table lacks the path's extension.
auto function_for(const auto& table, const std::filesystem::path& path) {
  const auto row = std::ranges::find(table, extension_of(path), [](auto& r) { return r.first; });
  return row == table.end() ? nullptr : row->second;
}

}  // namespace

SceneReader scene_reader_of(const std::filesystem::path& path) {
  const auto read = function_for(kSceneFormats, path);
  return read != nullptr ? read : kSceneFormats.front().second;
}

MeshParser mesh_parser_of(const std::filesystem::path& path) {
  return function_for(kMeshFormats, path);
}

std::optional<MeshFile> find_mesh_file(const Value& name) {
  const auto path = name.file();
  if (!path) return {};
  if (const MeshParser parse = mesh_parser_of(*path)) return MeshFile{*path, parse};
  name.fail(
      fmt::format("a mesh must be an {} file", fmt::join(std::views::keys(kMeshFormats), " or ")));
  return {};
}

}  // namespace delray
