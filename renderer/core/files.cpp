#include "core/files.h"

#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/allowance.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/threads.h"

namespace delray {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path) {
  std::error_code error;
  const size_t size = fs::file_size(path, error);
  if (error) throw Error("cannot read {}: {}", path.string(), error.message());
  require_memory(double(size), "reading " + path.string());
  std::string bytes;
  // Left untouched, so that the threads that fill it share the page faults.
  bytes.resize_and_overwrite(size, [](char*, size_t length) { return length; });
  ask_for_huge_pages(bytes.data(), size);
  constexpr size_t kBlock = size_t(16) << 20U;
  const auto read_block = [&](int block) {
    const size_t first = block * kBlock;
    std::ifstream file(path, std::ios::binary);
    if (!file.seekg(std::streamoff(first))
             .read(bytes.data() + first, std::streamsize(std::min(kBlock, size - first)))) {
      throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
    }
  };
  if (size <= kBlock) {
    read_block(0);
  } else {
    parallel_for(int((size + kBlock - 1) / kBlock), read_block);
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
