#pragma once

#include <string>
#include <vector>

#include "pipeline/finishing.h"

namespace delray {

// How a study's method makes its image.
struct StudyMethod {
  std::string name;
  bool gradients = true;
  Finishing finishing;
};

// Reads lists of methods, such as "path,path+nlm,box:2,l2:alpha=0.1". Throws UsageError.
std::vector<StudyMethod> parse_study_methods(const std::vector<std::string>& lists);

std::string study_method_help();

}  // namespace delray
