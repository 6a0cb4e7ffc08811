#pragma once

// Which images a study consists of, and where its folder keeps them.

#include "pipeline/accumulator.h"
#include "study/method.h"
#include "study/options.h"

namespace delray {

// A sample count, or else a budget in seconds.
struct StudyLevel {
  int64_t spp = 0;
  double budget = 0;

  std::string label() const;
};

class Layout {
 public:
  // Loads the scene, and throws whatever can be found wrong before the first sample.
  Layout(const StudyOptions& given, const Notify& notify);

  std::filesystem::path share_folder(uint64_t seed) const;
  std::filesystem::path image_file(const StudyMethod& method, const StudyLevel& level,
                                   uint64_t seed) const;
  std::filesystem::path reference_file() const;

  // Whether the folder has this file. Throws if it is of another scene or crop.
  bool holds(const std::filesystem::path& file) const;

  // Built on first use, since collecting needs none.
  const World& world();

  const StudyOptions& options;
  std::vector<StudyMethod> methods;
  std::vector<StudyLevel> levels;  // rising
  std::vector<uint64_t> seeds;
  Frame blank;

 private:
  Scene scene_;
  std::unique_ptr<const World> world_;
};

}  // namespace delray
