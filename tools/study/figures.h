#pragma once

#include "frame/guard.h"
#include "study/study.h"

namespace delray {

struct Figure {
  std::string caption;
  std::string svg;
};

// Has gnuplot draw NAME.svg and NAME.pdf from NAME.gp, which holds the data and stays in `folder`.
// If gnuplot fails, that goes among the result's notes.
std::vector<Figure> draw_figures(const std::filesystem::path& folder,
                                 const std::vector<std::string>& metrics, const Guard& guard,
                                 StudyResult& result);

}  // namespace delray
