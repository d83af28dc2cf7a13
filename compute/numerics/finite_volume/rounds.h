#pragma once

#include <functional>

#include "compute/device/buffer.h"

namespace warpglass {

/// A small grid's kernels take less time than their launches, so steps are queued in rounds that go as one.
/// Rounds are counted from the start of the run.
class Rounds {
 public:
  static constexpr int steps = 16;

  /// queue_step queues one step. It may swap `state` with another.
  void queue(std::int64_t done, int count, const Buffer<float>& state,
             const std::function<void()>& queue_step) {
    for (auto place = static_cast<int>(done % steps); count > 0; place %= steps) {
      if (place > 0 || count < steps) {
        queue_step();
        ++place;
        --count;
        continue;
      }
      if (!round_ || round_state_ != state.data()) {
        round_state_ = state.data();
        round_ = state.device().record([queue_step] {
          for (int each = 1; each <= steps; ++each) queue_step();
        });
      }
      round_();
      count -= steps;
    }
  }

  /// Call when a step's launches have changed.
  void forget() { round_ = nullptr; }

 private:
  std::function<void()> round_;  ///< Recorded while the state lay at round_state_.
  const float* round_state_ = nullptr;
};

}  // namespace warpglass
