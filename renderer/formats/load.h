#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "formats/common/reading.h"
#include "formats/tungsten/read_shot.h"

namespace delray {

// A shot whose hash waits for the scene that it is taken of.
struct ShotDraft {
  Shot shot;
  std::string digests;

  Shot of(const Scene& scene) const;
};

// All that has been read of a scene, in any format. Scenes and shots are made from it with no more
// reading of files.
class Description {
 public:
  // Applies those of the overrides that change more than the shot.
  Description(const Source& source, const Overrides& overrides, Report& report);

  // Applies the others.
  ShotDraft shot(const Overrides& overrides, Report& report,
                 const SettingChecks& checks = {}) const;

  Blueprint blueprint;
  std::vector<std::filesystem::path> files;  // its own, and all that it names
  size_t text_hash = 0;                      // see Reading

 private:
  std::string name_;
  ShotDocument shots_;
  std::string digests_;
};

// A scene about its camera, and that camera.
struct Setup {
  Scene scene;
  Shot shot;
  std::vector<std::filesystem::path> files;  // these two as in Description
  size_t text_hash = 0;
};

// One Error lists all of the problems that the report has, or gets here.
Setup set_up(const Description& description, const Overrides& overrides, Report& report,
             const SettingChecks& checks = {});

// Reads a scene for one shot. Each override, such as "camera.fov=40", changes it as it is read.
Setup load_scene(const Source& source, const Overrides& overrides, const Notify& notify,
                 const SettingChecks& checks = {});

}  // namespace delray
