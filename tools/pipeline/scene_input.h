#pragma once

#include <concepts>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/error.h"

namespace delray {

class LoadedScene;
class OpenScene;
struct Source;

// The scene that a job is given: a file's name, a Source, or a scene that has been loaded.
struct SceneInput {
  SceneInput() : SceneInput("") {}
  template <std::convertible_to<std::filesystem::path> Name>
  SceneInput(const Name& file) : SceneInput(of_file(file)) {}
  SceneInput(const Source& source);
  SceneInput(const std::shared_ptr<const LoadedScene>& loaded);

  // The same scene for a part of a job, which has opened it already.
  SceneInput opened_as(const std::shared_ptr<OpenScene>& scene) const;

  std::string name;
  std::filesystem::path folder;  // where the files that it names lie
  std::function<std::shared_ptr<OpenScene>(const std::vector<std::string>& overrides,
                                           const Notify&)>
      open;

 private:
  static SceneInput of_file(const std::filesystem::path& file);
};

}  // namespace delray
