#pragma once

#include "metrics/compare_files.h"
#include "study/layout.h"
#include "study/study.h"

namespace delray {

// Sets the point's squared bias, with its standard error, and its variance, from its images.
void split_error(const Layout& layout, const std::vector<std::filesystem::path>& files,
                 const Picture& truth, StudyPoint& point);

}  // namespace delray
