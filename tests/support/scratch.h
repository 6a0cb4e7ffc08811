#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace delray::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

// An empty folder that is removed with the object.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::filesystem::path operator/(const std::string& name) const { return folder_ / name; }
  std::filesystem::path write(const std::string& name, const std::string& bytes) const;
  // Runs the delray program with this folder as its working directory.
  Outcome delray(const std::vector<std::string>& arguments) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace delray::test
