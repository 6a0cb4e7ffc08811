#pragma once

// The options that a study's folder remembers, so that later commands need not repeat them.

#include "frame/guard.h"
#include "study/options.h"

namespace delray {

struct Definition {
  StudyOptions options;  // all but the scene, the folder and `restart`
  // Whether the study itself set out to make the file that --reference names.
  bool began_reference = false;
};

// Empty if there is no such file. The files that it names are relative to it.
Definition read_definition(const std::filesystem::path& file);
void write_definition(const std::filesystem::path& file, const Definition& definition,
                      const Guard& guard);

// Fills in what `given` leaves open, and says what that was. External images are added to,
// but those of one name and spp are given together.
StudyOptions with_remembered(const StudyOptions& given, const StudyOptions& remembered,
                             const Notify& notify);

}  // namespace delray
