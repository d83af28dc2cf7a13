#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "app/lecture/lecture.h"

namespace warpglass {

/// Sets up a lecture's coming steps on a thread and a queue of their own, and throws each away. That leaves
/// their kernels compiled, which can take seconds, by the time that they are wanted.
class KernelPrewarmer {
 public:
  KernelPrewarmer() = default;
  KernelPrewarmer(const KernelPrewarmer&) = delete;
  KernelPrewarmer& operator=(const KernelPrewarmer&) = delete;

  /// Those after this one. It does not wait.
  void prepare(const Slide& slide, const DeviceInfo& device);
  /// Drops those that have not been started.
  void cancel();
  /// The same, and waits for one that has. Says whether there had been any since the last call.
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
