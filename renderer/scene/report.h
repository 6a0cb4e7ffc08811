#pragma once

// How every reader tells the user what is wrong, and where.

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/error.h"

namespace delray {

struct Place {
  std::string file;
  int64_t line = 0;          // 0 if there is none
  std::string part{};        // such as "primitives[3].bsdf", or empty
  bool is_override = false;  // --set gave the part, and not the file
};

// Such as "scene.json:12: camera.fov: message".
std::string located(const Place& place, const std::string& message);

// For a problem after which a file can't be read any further.
[[noreturn]] void fail_at(const Place& place, const std::string& message);

// Gathers a scene's problems, so that the user sees all of them at once. Readers carry on past a
// problem with a stand-in value.
class Report {
 public:
  explicit Report(Notify notify) : notify_(std::move(notify)) {}

  // Each message is given once, however often it is made.
  void problem(const Place& place, const std::string& message);
  void note(const Place& place, const std::string& message) { note(located(place, message)); }
  // For a message that has its place in it already.
  void note(const std::string& message);

  bool clean() const { return problems_.empty(); }
  // False once there are more problems than are shown, so that no more advice is worked out.
  bool shows_more() const;
  void throw_problems() const;

  // Set while reading parts that nothing uses, where only mistakes of form count.
  bool unused_part = false;

 private:
  Notify notify_;
  std::vector<std::string> problems_;
  std::set<std::string> said_;
  bool only_overrides_ = true;
};

}  // namespace delray
