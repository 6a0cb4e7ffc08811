#pragma once

#include "metrics/compare_files.h"
#include "study/layout.h"
#include "study/study.h"

namespace delray {

// The files of one method at one level, a seed each.
struct Cell {
  std::string method, label;
  std::vector<std::filesystem::path> files;
  std::vector<StudyRow> rows;  // without their scores
};

// What there is to score so far, method by method, with rising levels. Adds a note for
// whatever is missing.
std::vector<Cell> finished_cells(const Layout& layout, const ImageSet& images,
                                 std::vector<std::string>& notes);

// Adds the rows, the curves and all that describes them.
void score_cells(const Layout& layout, const std::vector<Cell>& cells, const Picture& truth,
                 const RenderHooks& hooks, StudyResult& result);

}  // namespace delray
