#pragma once

#include "pipeline/render.h"
#include "study/layout.h"

namespace delray {

Sampling sampling_of(const StudyMethod& method, uint64_t seed, const Window& crop);

// Throws what would keep the images of these seeds from being rendered and written.
void check_shares(const Layout& layout, const std::vector<uint64_t>& seeds);
// With --restart, removes their images and checkpoints. That comes first, so that a restart that is
// stopped leaves no old image among the new.
void restart_shares(const Layout& layout, const std::vector<uint64_t>& seeds);
// Renders those of them that are absent or out of date.
void render_shares(Layout& layout, const std::vector<uint64_t>& seeds, const RenderHooks& hooks);

}  // namespace delray
