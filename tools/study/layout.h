#pragma once

// Which images a study consists of: those that the command asks for, those that it remembers, and
// those that its folder holds.

#include <map>
#include <memory>

#include "metrics/compare.h"
#include "pipeline/accumulator.h"
#include "pipeline/open_scene.h"
#include "study/definition.h"
#include "study/snapshots.h"

namespace delray {

// An image for each method, level and seed.
struct ImageSet {
  std::vector<StudyMethod> methods;
  std::vector<StudyLevel> levels;  // rising
  std::vector<uint64_t> seeds;     // rising

  size_t size() const { return methods.size() * levels.size() * seeds.size(); }
};

enum class ImageState { absent, current, of_another_build, of_other_ingredients };

class Layout {
 public:
  // Loads the scene, and throws whatever can be found wrong with the options and the folder.
  Layout(const StudyOptions& given, const Notify& notify);

  std::filesystem::path image_file(const StudyMethod& method, const StudyLevel& level,
                                   uint64_t seed) const;
  ImageState state_of(const StudyMethod& method, const StudyLevel& level, uint64_t seed) const;
  std::filesystem::path reference_file() const;
  // Whether the reference is one that this study has set out to make.
  bool makes_reference() const;
  // Throws unless the header is of the study's scene and crop.
  void require_same_view(const std::filesystem::path& file, const FrameHeader& header) const;

  // Whether the frame is from a release that traced another picture of the scene. It may have to
  // build the view to tell.
  bool outdates(const FrameHeader& header);

  // Saves the definition, for later commands. A command that renders nothing leaves the methods,
  // levels and seeds as they were.
  void remember(bool renders) const;
  // Removes the images of these seeds, and any of the study that this one replaces.
  void discard_images(const std::vector<uint64_t>& seeds) const;

  StudyOptions options;  // with those that are remembered
  ImageSet asked;        // along an axis that the command leaves open, the whole study's
  ImageSet whole;
  CompareOptions scoring;
  std::shared_ptr<OpenScene> scene;
  Frame blank;
  Guard guard;

 private:
  void sort_snapshots(std::vector<Snapshot>& kept);
  void choose_images(const StudyOptions& given, const std::vector<Snapshot>& snapshots);

  Definition remembered_;
  std::vector<Snapshot> replaced_;  // by a restart with another scene or another kind of level
  std::map<std::string, std::optional<std::string>> ingredients_;  // by method
};

}  // namespace delray
