#pragma once

#include "compute/core/simulation.h"

namespace warpglass {

/// On standard error: a bar that redraws itself on a terminal, and in a log a line now and then.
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
  bool terminal_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Seconds next_shown_;
};

}  // namespace warpglass
