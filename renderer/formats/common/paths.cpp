#include "formats/common/paths.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "formats/common/json.h"
#include "shading/texture.h"

namespace delray {

namespace fs = std::filesystem;

std::optional<TileToken> TileToken::in(const std::string& name) {
  for (const std::string_view text : {"<udim>", "<uvtile>"}) {
    const size_t at = lower_case(name).rfind(text);
    if (at != std::string::npos) return TileToken{text, at};
  }
  return {};
}

std::string TileToken::label(int number) const {
  const int index = number - kFirstTile;
  return text == "<udim>"
             ? std::to_string(number)
             : fmt::format("u{}_v{}", index % kTilesInRow + 1, index / kTilesInRow + 1);
}

// The one entry of `folder` that differs from `name` in letter case and encoding at most.
std::optional<fs::path> FileFinder::find_entry(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  if (fs::exists(folder / name, error)) return folder / name;
  const auto folded = [](const fs::path& path) { return lower_case(as_utf8(path.string())); };
  const auto [listing, is_new] = listings_.try_emplace(folder);
  if (is_new) {
    for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
      listing->second.emplace(folded(entry.path().filename()), entry.path().filename());
    }
  }
  const auto [first, last] = listing->second.equal_range(folded(name));
  if (std::distance(first, last) != 1) return {};
  return folder / first->second;
}

std::optional<fs::path> FileFinder::follow(const fs::path& folder, const fs::path& name) {
  std::optional<fs::path> path = folder;
  for (const fs::path& part : name) {
    path = find_entry(*path, part);
    if (!path) return {};
  }
  std::error_code error;
  return fs::is_regular_file(*path, error) ? path : std::nullopt;
}

std::optional<fs::path> FileFinder::search(const fs::path& folder, std::string name) {
  std::error_code error;
  if (fs::is_regular_file(folder / name, error)) return folder / name;
  std::ranges::replace(name, '\\', '/');
  const fs::path path(name);
  if (auto found = follow(folder, path)) return found;
  const bool has_drive = name.size() > 2 && name[1] == ':' && name[2] == '/';
  if (!has_drive && !path.is_absolute()) return {};
  if (auto found = follow(folder, path.parent_path().filename() / path.filename())) return found;
  return follow(folder, path.filename());
}

std::optional<fs::path> FileFinder::find(const fs::path& folder, std::string name) {
  std::optional<fs::path> file = search(folder, std::move(name));
  if (file) found_.insert(*file);
  return file;
}

std::map<int, fs::path> FileFinder::find_tiles(const fs::path& folder, const std::string& name) {
  constexpr int kLastTile = 2000;
  const auto token = TileToken::in(name);
  std::map<int, fs::path> tiles;
  for (int number = kFirstTile; token && number <= kLastTile; ++number) {
    const auto file = find(
        folder, std::string(name).replace(token->at, token->text.size(), token->label(number)));
    if (file) tiles[number] = *file;
  }
  return tiles;
}

std::string name_from(const fs::path& folder, const fs::path& path) {
  // Links among the folders are resolved, but the file keeps its name and so its neighbours.
  const fs::path way = fs::proximate(fs::absolute(path).parent_path(), fs::absolute(folder / "."));
  return (way / path.filename()).lexically_normal().generic_string();
}

bool is_picture_file(const fs::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".png" || extension == ".jpg" || extension == ".jpeg";
}

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

}  // namespace delray
