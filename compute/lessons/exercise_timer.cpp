// Times exercises on a real device, and caches their readings so that reopening a lesson is instant.
#include <algorithm>
#include <mutex>

#include "compute/device/device.h"
#include "compute/lessons/timings.h"
#if WARPGLASS_HAS_CUDA
#include "compute/device/cuda/cuda_device.h"
#endif

namespace warpglass::lessons {
namespace {

/// Keeps the readings of the latest variant of each exercise, for each device.
class ReadingCache {
 public:
  std::vector<Reading> find(const Device& device, const Exercise& exercise) {
    const std::scoped_lock lock(mutex_);
    const auto& [variant, readings] = entries_[{device.info().id(), exercise.name}];
    return variant == exercise.variant ? readings : std::vector<Reading>{};
  }

  void keep(const Device& device, const Exercise& exercise, const std::vector<Reading>& readings) {
    const std::scoped_lock lock(mutex_);
    entries_[{device.info().id(), exercise.name}] = {exercise.variant, readings};
  }

 private:
  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, std::pair<std::string, std::vector<Reading>>> entries_;
} reading_cache;

}  // namespace

bool can_measure(const Exercise& exercise, const Device& device) {
  return device.backend() == Backend::cuda || (device.backend() == Backend::opencl && !exercise.needs_cuda);
}

int architecture_of([[maybe_unused]] Device& device) {
#if WARPGLASS_HAS_CUDA
  if (device.backend() == Backend::cuda) return cuda_architecture(device);
#endif
  return 0;
}

ExerciseTimer::ExerciseTimer(Device& device, const Exercise& exercise) : device_(&device) {
  jobs_.push_back({machine_exercise(), reading_cache.find(device, machine_exercise())});
  if (exercise.name != machine_exercise().name)
    jobs_.push_back({exercise, reading_cache.find(device, exercise)});
}

bool ExerciseTimer::is_finished() const { return std::ranges::all_of(jobs_, &Job::is_finished); }

void ExerciseTimer::time_next() {
  Job& job = *std::ranges::find_if_not(jobs_, &Job::is_finished);
  if (!timed_case_) timed_case_ = job.exercise.prepare(*device_);
  const std::size_t next = job.readings.size();
  const std::size_t cases = job.exercise.cases.size();
  job.readings.push_back(timed_case_(static_cast<int>(next / cases), static_cast<int>(next % cases)));
  if (!job.is_finished()) return;
  timed_case_ = nullptr;
  reading_cache.keep(*device_, job.exercise, job.readings);
}

Readings ExerciseTimer::readings() const {
  const auto padded = [](const Job& job) {
    std::vector<Reading> all = job.readings;
    all.resize(job.exercise.count());
    return all;
  };
  return {padded(jobs_.back()), static_cast<int>(jobs_.back().exercise.cases.size()),
          machine_from(padded(jobs_.front()), device_->sm_count()), device_->name(), true};
}

}  // namespace warpglass::lessons
