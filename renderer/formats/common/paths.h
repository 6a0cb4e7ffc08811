#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace delray {

// What stands for a tile in a file's name, in any letter case: "<UDIM>" for 1001, 1002 and so on,
// or "<UVTILE>" for u1_v1, u2_v1.
struct TileToken {
  std::string_view text;
  size_t at;

  static std::optional<TileToken> in(const std::string& name);
  std::string label(int number) const;
};

// Finds the files that a scene names, and remembers them.
class FileFinder {
 public:
  // The regular file that `name` means in a file that lies in `folder`. Names written on Windows or
  // macOS may have backslashes, the wrong letter case, Latin-1, or a folder that only their author
  // had.
  std::optional<std::filesystem::path> find(const std::filesystem::path& folder, std::string name);
  // Where `name` has a TileToken, the files of its tiles by their numbers.
  std::map<int, std::filesystem::path> find_tiles(const std::filesystem::path& folder,
                                                  const std::string& name);

  const std::set<std::filesystem::path>& found() const { return found_; }

 private:
  using Path = std::filesystem::path;

  std::optional<Path> search(const Path& folder, std::string name);
  std::optional<Path> follow(const Path& folder, const Path& name);
  std::optional<Path> find_entry(const Path& folder, const Path& name);

  std::set<Path> found_;
  // Each folder's entries by their names in lower case, so that many misses list it only once.
  std::map<Path, std::multimap<std::string, Path>> listings_;
};

// The name that a file in `folder` gives to `path`.
std::string name_from(const std::filesystem::path& folder, const std::filesystem::path& path);

bool is_picture_file(const std::filesystem::path& path);  // named as a PNG or JPEG

// With its dot, in lower case.
std::string extension_of(const std::filesystem::path& path);

}  // namespace delray
