// The time left is extrapolated from the time so far, and the output is throttled.
#include "app/cli/progress_bar.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "app/ui/widgets/numbers.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {

ProgressBar::ProgressBar(std::string_view name)
    : name_(printable(name)),
      is_terminal_(isatty(STDERR_FILENO) != 0),
      next_shown_(is_terminal_ ? 0.25 : 2) {}

ProgressBar::~ProgressBar() {
  if (is_terminal_) std::cerr << "\r\033[K";
}

Seconds ProgressBar::time_left(double fraction) const {
  return Seconds(std::chrono::steady_clock::now() - start_) * (1 - fraction) / fraction;
}

void ProgressBar::show(double fraction) {
  const Seconds elapsed = std::chrono::steady_clock::now() - start_;
  // The first moments are spent compiling kernels, so they say nothing about the rest.
  const bool is_too_early = fraction < 0.01 && elapsed < Seconds(10);
  if (elapsed < next_shown_ || !(fraction > 0) || is_too_early) return;
  next_shown_ = elapsed + Seconds(is_terminal_ ? 0.25 : 10);
  constexpr std::size_t width = 24;
  const std::string done(static_cast<std::size_t>(std::min(fraction, 1.0) * width), '#');
  const std::string state = formatted("[{:.<{}}] {:3.0f}%, about {} left", done, width, 100 * fraction,
                                      rough_duration_text(time_left(fraction)));
  // The name is left out on a terminal, because a line that wraps cannot be redrawn.
  std::cerr << (is_terminal_ ? "\r\033[K" + state : name_ + ": " + state + "\n");
}

}  // namespace warpglass
