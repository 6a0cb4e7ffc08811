#pragma once

#include "study/figures.h"
#include "study/scoring.h"

namespace delray {

// Writes index.html, which needs no other file.
void write_page(const Layout& layout, const StudyResult& result, const std::vector<Figure>& figures,
                const std::vector<Cell>& cells, const Picture& truth);

}  // namespace delray
