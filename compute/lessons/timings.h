// Where a lesson's readings come from: this device, or a results file.
#pragma once

#include <map>
#include <span>

#include "compute/lessons/exercise.h"

namespace warpglass::lessons {

/// What `warpglass bench lessons --json` wrote on some GPU.
class Results {
 public:
  /// An empty path gives the results that are built into the program. Throws InputError.
  static Results load(const std::string& path);
  static Results parse(std::string_view text, const std::string& name);

  /// Cases that the file lacks have no reading.
  [[nodiscard]] Readings of(const Exercise& exercise) const;

  std::string device;
  int sm_count = 1;
  int architecture = 0;  ///< Compute capability: 90 means 9.0. Zero unless the back end was CUDA.

 private:
  std::map<std::pair<std::string, std::string>, Reading> readings_;
};

/// An exercise's name, as `bench` gives it.
std::string bench_name(const Exercise& exercise);

bool can_measure(const Exercise& exercise, const Device& device);
/// The compute capability of a CUDA device, and 0 for any other.
int architecture_of(Device& device);

/// Times an exercise one case at a time, so that a caller can stop between cases. A finished exercise's
/// readings are cached for the life of the process.
class ExerciseTimer {
 public:
  ExerciseTimer(Device& device, const Exercise& exercise);

  [[nodiscard]] bool is_finished() const;
  /// Throws RunError for a wrong answer, and DeviceError.
  void time_next();
  [[nodiscard]] Readings readings() const;

 private:
  struct Job {
    Exercise exercise;
    std::vector<Reading> readings;

    [[nodiscard]] bool is_finished() const { return readings.size() == exercise.count(); }
  };

  Device* device_;
  std::vector<Job> jobs_;  ///< The ceilings come first.
  TimedCase timed_case_;   ///< Runs the cases of the job under way.
};

/// The exercise that measures a device's ceilings. Every model needs them, so it is timed first.
const Exercise& machine_exercise();
Machine machine_from(std::span<const Reading> readings, int sm_count);

}  // namespace warpglass::lessons
