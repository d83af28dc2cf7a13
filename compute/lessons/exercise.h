// An exercise is one experiment of a lesson: kernels to time, a model that predicts their times, and a
// question that the times answer.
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

/// The result of timing one case of an exercise.
struct Reading {
  double seconds = NAN;  ///< NaN if the case was not timed.
  double work = 0;       ///< In the exercise's work_unit.
  double finding = NAN;  ///< Anything else that the exercise measures, such as an error.

  [[nodiscard]] double rate() const { return work / seconds; }
};

/// The ceilings from which the models predict.
struct Machine {
  double bytes_per_second = NAN;
  double multiply_adds_per_second = NAN;
  double double_multiply_adds_per_second = NAN;
  double special_functions_per_second = NAN;
  double shared_passes_per_second = NAN;  ///< Each SM serves one pass a cycle.
  double launch_seconds = NAN;            ///< From the host's call until it knows that the kernel has ended.
  int sm_count = 1;

  [[nodiscard]] double cycles_per_second() const { return shared_passes_per_second / sm_count; }
};

/// The readings of all of an exercise's cases, and the device that they come from.
struct Readings {
  std::vector<Reading> all;  ///< Every case of the first series, then of the second, and so on.
  int cases = 0;
  Machine machine;
  std::string device;
  bool is_measured = false;  ///< True if timed on this device; false if taken from a results file.

  [[nodiscard]] const Reading& at(int series, int case_index) const {
    return all.at(series * cases + case_index);
  }
  /// The time of the first case divided by that of the second.
  [[nodiscard]] double ratio(int series, int case_index, int other_series, int other_case) const {
    return at(series, case_index).seconds / at(other_series, other_case).seconds;
  }
};

/// Runs one case, checks its answer and times it. Throws RunError for a wrong answer.
using TimedCase = std::function<Reading(int series, int case_index)>;

struct Exercise {
  enum class Chart : std::uint8_t { bars, ladder, curves };  ///< Curves have a logarithmic axis.
  enum class Axis : std::uint8_t { time, rate, finding };

  std::string name;  ///< Its key in a results file.
  std::string title;
  std::string x_label;  ///< What the cases differ in, such as "stride".
  std::vector<std::string>
      cases;  ///< These and the series are keys in a results file, so they must not change.
  std::vector<std::string> case_labels;  ///< What the chart shows for each case, if not its key.
  std::vector<std::string> series{""};
  Chart chart = Chart::bars;
  Axis axis = Axis::time;
  std::string work_unit = "bytes";
  std::function<std::string(double)> finding_text;

  bool needs_cuda = false;
  /// Compiles the kernels and makes their inputs.
  std::function<TimedCase(Device&)> prepare;
  /// Predicts the seconds of a case, or its finding on that axis. Gives NaN where the model says nothing.
  std::function<double(const Readings&, int series, int case_index)> model;
  std::string model_note;

  std::string question;
  /// True for the cases that give the answer away. They are hidden until it is revealed.
  std::function<bool(int series, int case_index)> is_asked;
  std::function<std::string(const Readings&)> answer;
  /// Tells apart the forms of an exercise that depends on a slider. It is empty for the default form, which
  /// is the only one in a results file.
  std::string variant;

  /// The name of a case in a results file, such as "pinned, 4k".
  [[nodiscard]] std::string label_of(std::size_t index) const {
    const std::string& series_name = series.at(index / cases.size());
    return (series_name.empty() ? "" : series_name + ", ") + cases.at(index % cases.size());
  }
  [[nodiscard]] const std::string& shown_label(int case_index) const {
    return (case_labels.empty() ? cases : case_labels).at(case_index);
  }
  [[nodiscard]] std::size_t count() const { return series.size() * cases.size(); }
};

}  // namespace warpglass::lessons
