// Where a lesson's readings come from: this device, or a results file.
#pragma once

#include <map>

#include "compute/lessons/exercise.h"

namespace warpglass::lessons {

/// What `warpglass bench lessons --json` wrote on some GPU.
class Results {
 public:
  /// With no path, the ones that come with the program. Throws InputError.
  static Results load(const std::string& path);
  static Results parse(std::string_view text, const std::string& name);

  /// Cases that the file lacks have no reading.
  [[nodiscard]] Readings of(const Exercise& exercise) const;

  std::string device;
  int multiprocessors = 1;
  int architecture = 0;  ///< As in 90. Zero unless it was CUDA.

 private:
  std::map<std::pair<std::string, std::string>, Reading> readings_;
};

/// An exercise's name, as `bench` gives it.
std::string bench_name(const Exercise& exercise);

bool can_measure(const Exercise& exercise, const Device& device);
int architecture_of(Device& device);

/// Times an exercise a case at a time. What is finished is kept for the life of the process.
class Stopwatch {
 public:
  Stopwatch(Device& device, const Exercise& exercise);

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
  Rig rig_;                ///< Of the job under way.
};

}  // namespace warpglass::lessons
