#pragma once

#include "frame/guard.h"
#include "study/study.h"

namespace delray {

// Rows of cells, with the headings first.
using Table = std::vector<std::vector<std::string>>;

// Rounded, for people.
Table point_table(const StudyResult& result);
Table slope_table(const StudyResult& result);

// Writes results.csv and summary.csv.
void write_tables(const std::filesystem::path& folder, const StudyResult& result,
                  const Guard& guard, Attempts& attempts);

// Has a space for each control character.
std::string printable(std::string text);

}  // namespace delray
