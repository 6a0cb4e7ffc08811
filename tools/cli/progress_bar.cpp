#include "progress_bar.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace delray {

ProgressBar::ProgressBar() : terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(const Progress& progress) {
  const double now = watch_.seconds();
  if (now < next_time_) return;
  // A log gets lines ever more rarely, so that a week's render doesn't fill it.
  next_time_ = now + (terminal_ ? 0.1 : std::clamp(now / 4, 2.0, 600.0));

  const std::string text = describe(progress);
  if (terminal_) {
    constexpr int kWidth = 30;
    const std::string done(size_t(kWidth * std::min(progress.fraction, 1.0)), '#');
    std::fputs(fmt::format("\r[{:-<{}}] {}\x1b[K", done, kWidth, text).c_str(), stderr);
    drawn_ = true;
  } else {
    std::fprintf(stderr, "%s\n", text.c_str());
  }
}

void ProgressBar::clear() {
  if (drawn_) std::fputs("\r\x1b[K", stderr);
  drawn_ = false;
}

}  // namespace delray
