#include "core/files.h"

#include <xxhash.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/allowance.h"
#include "core/error.h"

namespace delray {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path) {
  std::error_code error;
  const auto size = fs::file_size(path, error);
  if (error) throw Error("cannot read {}: {}", path.string(), error.message());
  require_memory(double(size), "reading " + path.string());
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::streamsize(size))) {
    throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  }
  return bytes;
}

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  return fs::equivalent(a, b, absent);
}

fs::path numbered(const fs::path& path, int number) {
  if (number == 0) return path;
  return path.parent_path() /
         fmt::format("{}-{}{}", path.stem().string(), number, path.extension().string());
}

fs::path unused_name(const fs::path& path) {
  std::error_code absent;
  int number = 0;
  while (fs::exists(fs::symlink_status(numbered(path, number), absent))) ++number;
  return numbered(path, number);
}

}  // namespace delray
