// Shows a batch run's progress and the time that is left.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass {

/// Writes to standard error. On a terminal it is a bar that redraws itself; in a log, it is a line every ten
/// seconds.
class ProgressBar {
 public:
  explicit ProgressBar(std::string_view name);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(double fraction);
  [[nodiscard]] Seconds time_left(double fraction) const;

 private:
  std::string name_;
  bool is_terminal_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Seconds next_shown_;
};

}  // namespace warpglass
