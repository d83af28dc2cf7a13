// BatchSizer: cuts long work into batches that each take about as long as a frame allows.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "compute/core/simulation.h"

namespace warpglass {

/// Learns how many units of work fit in a time budget, on whatever device it runs.
class BatchSizer {
 public:
  /// Calls `work(count)` with a count from 1 to `max_count`, and times it. The work must finish before
  /// returning.
  template <class Work>
  void run(Seconds budget, std::int64_t max_count, const Work& work) {
    // A batch may be one launch, and that must stay well short of a display's watchdog.
    constexpr Seconds longest{0.1};
    // Growth is limited, since a small batch measures latency more than speed.
    const double fits =
        std::min(std::min(budget, longest) / time_per_unit_, 8.0 * static_cast<double>(largest_));
    const std::int64_t count = std::clamp<std::int64_t>(static_cast<std::int64_t>(fits), 1, max_count);
    const auto start = std::chrono::steady_clock::now();
    work(count);
    time_per_unit_ = std::max(Seconds(std::chrono::steady_clock::now() - start), Seconds(1e-9)) /
                     static_cast<double>(count);
    largest_ = std::max(largest_, count);
  }

 private:
  Seconds time_per_unit_{1e9};
  std::int64_t largest_ = 1;
};

}  // namespace warpglass
