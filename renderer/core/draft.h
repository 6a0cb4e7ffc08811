#pragma once

// How a file is replaced in one step. Whether it may be is decided in frame/guard.h, through which
// everything is written.

#include <filesystem>
#include <fstream>
#include <vector>

namespace delray {

// A file to write, which need not exist yet.
struct Target {
  explicit Target(std::filesystem::path given);

  // Throws if it is read-only or not a regular file.
  void require_writable() const;
  [[noreturn]] void fail(std::string_view cause) const;

  std::filesystem::path name;  // as the user gave it
  std::filesystem::path file;  // absolute, with every link followed
};

// Keeps other threads and processes from writing a target. It is a lock on a hidden file beside the
// target, so the system frees it if the process is killed.
class WriteLock {
 public:
  enum class Span { one_write, whole_job };

  // Waits for a holder of one write, and throws if a job holds it.
  WriteLock(const Target& target, Span span);
  ~WriteLock();
  WriteLock(const WriteLock&) = delete;
  WriteLock& operator=(const WriteLock&) = delete;

 private:
  std::filesystem::path path_;
  int descriptor_ = -1;
};

// A new hidden file beside the target, removed unless it has been committed.
class Draft {
 public:
  explicit Draft(const Target& target);
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::ofstream& stream() { return stream_; }
  // Returns once the bytes are on the disk.
  void close();
  // Puts the closed draft in the target's place.
  void commit();

 private:
  const Target& target_;
  std::filesystem::path path_;
  int descriptor_ = -1;
  std::ofstream stream_;
};

struct PlannedFile {
  std::filesystem::path path;
  double bytes = 0;
  bool rewritten = false;  // whether it may be written more than once, as by checkpoints
};

// Throws if `ulimit -f` or the free space would stop these from being written.
void require_room(const std::vector<PlannedFile>& files);

}  // namespace delray
