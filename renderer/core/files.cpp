#include "core/files.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "core/error.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

// A hidden file beside the target, removed unless it has been renamed.
class Draft {
 public:
  explicit Draft(const fs::path& target)
      : target_(target),
        path_(target.parent_path() /
              fmt::format(".{}.{}.part", target.filename().string(), getpid())) {
    if (fs::exists(target) && !fs::is_regular_file(target)) {
      throw Error("cannot write {}: it is not a regular file", target.string());
    }
    stream_.open(path_, std::ios::binary);
    check();
  }
  ~Draft() {
    std::error_code ignored;
    fs::remove(path_, ignored);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  std::ofstream& stream() { return stream_; }

  void commit() {
    stream_.close();
    check();
    fs::rename(path_, target_);
  }

 private:
  void check() const {
    if (!stream_) throw Error("cannot write {}: {}", target_.string(), std::strerror(errno));
  }

  fs::path target_;
  fs::path path_;
  std::ofstream stream_;
};

}  // namespace

std::string read_file(const fs::path& path) {
  std::error_code error;
  const auto size = fs::file_size(path, error);
  if (error) throw Error("cannot read {}: {}", path.string(), error.message());
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::streamsize(size))) {
    throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  }
  return bytes;
}

void write_file(const fs::path& path, const std::function<void(std::ofstream&)>& write) {
  Draft draft(path);
  write(draft.stream());
  draft.commit();
}

void require_writable(const fs::path& path) { const Draft draft(path); }

}  // namespace delray
