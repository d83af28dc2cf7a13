// Compiles the kernels of a lecture's coming steps ahead of time, since that can take seconds.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "app/lecture/lecture.h"

namespace warpglass {

/// Sets up each step on a thread and a device queue of its own, and throws it away. Its compiled kernels stay
/// in the cache.
class KernelPrewarmer {
 public:
  KernelPrewarmer() = default;
  KernelPrewarmer(const KernelPrewarmer&) = delete;
  KernelPrewarmer& operator=(const KernelPrewarmer&) = delete;

  /// Queues the steps that follow this slide, and returns at once.
  void prepare(const Slide& slide, const DeviceInfo& device);
  /// Drops the steps that have not been started.
  void cancel();
  /// Cancels, and waits for the step under way. Returns whether any had been queued since the last call.
  bool finish();

 private:
  struct Job {
    Slide slide;
    DeviceInfo device;
    bool operator==(const Job&) const = default;
  };

  void work(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::vector<Job> jobs_;
  std::vector<Job> started_;
  std::jthread worker_;
};

}  // namespace warpglass
