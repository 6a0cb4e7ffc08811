#pragma once

// A study's reference.

#include "metrics/compare_files.h"
#include "pipeline/render.h"
#include "study/layout.h"

namespace delray {

// Throws if the reference that is there can't serve, or an absent one can't be made.
void check_truth(Layout& layout);

// Renders the reference if it is absent, and continues one of ours that is short of its goal.
void make_truth(Layout& layout, const RenderHooks& hooks);

// Throws the advice for a reference that shows the scene as an earlier release traced it.
[[noreturn]] void refuse_outdated_truth(const Layout& layout);

// Reads an image and cuts it to the study's window. Throws if it does not cover that.
Picture read_matching(const Layout& layout, const std::filesystem::path& file);

// Throws if the reference is known to be of another scene. Adds a note for each lesser doubt.
Picture read_truth(const Layout& layout, std::vector<std::string>& notes);

}  // namespace delray
