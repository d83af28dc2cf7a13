// A lesson's timed kernels, with the model's prediction and the question that they answer.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace warpglass {
class Device;
}

namespace warpglass::lessons {

struct Reading {
  double seconds = NAN;  ///< NaN if there is none.
  double work = 0;       ///< In the exercise's unit.
  double finding = NAN;  ///< What else the exercise measures, such as an error.

  [[nodiscard]] double rate() const { return work / seconds; }
};

/// The ceilings from which the models predict.
struct Machine {
  double bytes_per_second = NAN;
  double multiply_adds_per_second = NAN;
  double double_multiply_adds_per_second = NAN;
  double special_functions_per_second = NAN;
  double shared_passes_per_second = NAN;  ///< A multiprocessor serves one in a cycle.
  double launch_seconds = NAN;            ///< From the host's call until it knows that the kernel has ended.
  int multiprocessors = 1;

  [[nodiscard]] double cycles_per_second() const { return shared_passes_per_second / multiprocessors; }
};

/// All of an exercise's, and where they come from.
struct Readings {
  std::vector<Reading> all;  ///< Series after series.
  int cases = 0;
  Machine machine;
  std::string device;
  bool is_measured = false;  ///< Here and now; or else recorded.

  [[nodiscard]] const Reading& at(int series, int place) const { return all.at(series * cases + place); }
  /// How many times as long the first took as the second.
  [[nodiscard]] double ratio(int series, int place, int other_series, int other_place) const {
    return at(series, place).seconds / at(other_series, other_place).seconds;
  }
};

/// Runs one case, checks its answer and times it. Throws RunError for a wrong answer.
using Rig = std::function<Reading(int series, int place)>;

struct Exercise {
  enum class Chart : std::uint8_t { bars, ladder, curves };  ///< Curves have a logarithmic axis.
  enum class Axis : std::uint8_t { time, rate, finding };

  std::string name;  ///< In a results file.
  std::string title;
  std::string across;  ///< What the cases differ in.
  std::vector<std::string> cases;
  std::vector<std::string> series{""};
  Chart chart = Chart::bars;
  Axis axis = Axis::time;
  std::string work_unit = "bytes";
  std::function<std::string(double)> finding_text;

  bool needs_cuda = false;
  std::function<Rig(Device&)> rig;
  /// Seconds, or on that axis a finding. NaN where the model says nothing.
  std::function<double(const Readings&, int series, int place)> model;
  std::string model_note;

  std::string question;
  std::function<bool(int series, int place)> is_asked;  ///< Those cases are hidden until the answer is shown.
  std::function<std::string(const Readings&)> answer;
  /// Tells apart the forms of an exercise that depends on a slider. A results file holds only the usual one.
  std::string variant;

  /// As a results file names a case.
  [[nodiscard]] std::string label_of(std::size_t index) const {
    const std::string& group = series.at(index / cases.size());
    return (group.empty() ? "" : group + ", ") + cases.at(index % cases.size());
  }
  [[nodiscard]] std::size_t count() const { return series.size() * cases.size(); }
};

}  // namespace warpglass::lessons
