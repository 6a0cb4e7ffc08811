#include "progress_bar.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace delray {

ProgressBar::ProgressBar() : terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(const Progress& progress) {
  const double now = watch_.seconds();
  if (now < next_time_) return;
  // A log gets lines ever more rarely, so that a week's render doesn't fill it.
  next_time_ = now + (terminal_ ? 0.1 : std::clamp(now / 4, 2.0, 600.0));

  const auto left = int64_t(std::ceil(progress.seconds_left));
  const std::string text =
      fmt::format("{:3.0f}%  {} spp  {}:{:02}:{:02} left", std::floor(100 * progress.fraction),
                  progress.spp, left / 3600, left / 60 % 60, left % 60);
  if (terminal_) {
    constexpr int kWidth = 30;
    const std::string done(size_t(kWidth * std::min(progress.fraction, 1.0)), '#');
    fmt::print(stderr, "\r[{:-<{}}] {}\x1b[K", done, kWidth, text);
    drawn_ = true;
  } else {
    fmt::print(stderr, "{}\n", text);
  }
}

void ProgressBar::clear() {
  if (drawn_) std::fputs("\r\x1b[K", stderr);
  drawn_ = false;
}

}  // namespace delray
