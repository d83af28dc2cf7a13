// Queues time steps sixteen at a time, as one CUDA graph.
#pragma once

#include <functional>

#include "compute/device/buffer.h"

namespace warpglass {

/// On a small grid, kernels take less time than their launches. So a run of steps is recorded once, and then
/// replayed with one launch. Replays start only at a multiple of `steps` from the start of the run.
class StepGraph {
 public:
  static constexpr int steps = 16;

  /// Queues `count` steps, after `done` earlier ones. `queue_step` queues one, and may swap `state` with
  /// another buffer.
  void queue(std::int64_t done, int count, const Buffer<float>& state,
             const std::function<void()>& queue_step) {
    for (auto phase = static_cast<int>(done % steps); count > 0; phase %= steps) {
      if (phase > 0 || count < steps) {
        queue_step();
        ++phase;
        --count;
        continue;
      }
      if (!replay_ || recorded_state_ != state.data()) {
        recorded_state_ = state.data();
        replay_ = state.device().capture_graph([queue_step] {
          for (int each = 1; each <= steps; ++each) queue_step();
        });
      }
      replay_();
      count -= steps;
    }
  }

  /// Call when a step's launches have changed.
  void invalidate() { replay_ = nullptr; }

 private:
  std::function<void()> replay_;  ///< It is valid only while the state is at recorded_state_.
  const float* recorded_state_ = nullptr;
};

}  // namespace warpglass
