#pragma once

// The one place where files are written or removed, and the rules that keep work from being lost:
//
// - A file that the command read, or that is read-only, is never replaced.
// - Nor is one that another run has claimed.
// - A reference or a checkpoint is replaced only by a frame that keeps its samples, or on restart.
// - A finished frame that took long to trace is first moved to a numbered name.

#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/draft.h"
#include "core/error.h"
#include "frame/holding.h"

namespace delray {

// What one command may write.
class Guard {
 public:
  Guard() = default;
  Guard(bool restart, Notify notify) : restart_(restart), notify_(std::move(notify)) {}

  // Names a file that the command reads.
  void add_input(const std::filesystem::path& path);
  // The same for a frame that may be updated in place, by one that keeps its samples.
  void add_updated_input(const std::filesystem::path& path);
  bool is_input(const std::filesystem::path& path) const { return find_input(path) != nullptr; }
  // Those that add_input has named.
  std::vector<std::filesystem::path> inputs() const;

  // Keeps other runs from writing the file until it is released, or this guard ends.
  void claim(const std::filesystem::path& path);
  void release(const std::filesystem::path& path) { claims_.erase(Target(path).file); }

  // Throws what writing `successor` there would, but before any long work is done.
  void check(const std::filesystem::path& path, const Holding& successor = {}) const;

  // Writes a draft, syncs it and renames it, so that a crash or a full disk leaves the old file
  // whole. A symbolic link stays, and its file is written.
  void write(const std::filesystem::path& path,
             const std::function<void(std::ofstream&)>& fill) const;
  void write_text(const std::filesystem::path& path, std::string_view text) const;
  // Removes a file, if there is one, under the rules for replacing it by `successor`.
  void remove(const std::filesystem::path& path, const Holding& successor = {}) const;
  // Moves a file to a numbered name. `reason` follows its name in the message.
  void set_aside(const std::filesystem::path& path, std::string_view reason) const;

 private:
  struct Input {
    std::filesystem::path path;
    bool updated;
  };

  void add(const std::filesystem::path& path, bool updated);
  const Input* find_input(const std::filesystem::path& path) const;
  std::unique_ptr<WriteLock> lock(const Target& target) const;
  void require_no_loss(const Target& target, const Holding& old, const Holding& successor) const;
  void make_way(const Target& target, const Holding& successor) const;
  void move_aside(const Target& target, std::string_view reason) const;

  bool restart_ = false;
  Notify notify_;
  std::multimap<uint64_t, Input> inputs_;  // by inode
  std::map<std::filesystem::path, std::unique_ptr<WriteLock>> claims_;
};

// Lets every output be tried, even if some fail.
class Attempts {
 public:
  // False if `write` threw.
  bool make(const std::function<void()>& write);
  bool failed() const { return !failures_.empty(); }
  // Throws one Error that tells of every failure, and ends with `outcome`.
  void throw_failures(const std::string& outcome = {}) const;

 private:
  std::vector<std::string> failures_;
};

}  // namespace delray
