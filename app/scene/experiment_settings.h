// What a scene can ask for around any simulation: a comparison, measurements and a sweep.
#pragma once

#include "compute/analysis/profiling/settings.h"
#include "compute/core/parameter_table.h"
#include "compute/core/simulation.h"

namespace warpglass {

/// The scene's own set-up is B. A is that, but for the values in Setup::pinned.
struct CompareSettings {
  bool on = false;
  bool race = false;
  // Each is "same", a back end, or anything else that find_device() takes.
  std::string backend_a = "same";
  std::string backend_b = "same";
};
const ParameterTable<CompareSettings>& compare_parameters();
inline const std::string pinned_prefix = "compare.a.";

struct MeasureSettings {
  std::string field;  ///< If empty, the simulation's first field.
  Rows line;
  Rows probes;
  bool histogram = false;
  bool conservation = false;
  bool time_step = false;
};
const ParameterTable<MeasureSettings>& measure_parameters();
/// The plots that those settings ask for, in their order.
inline constexpr std::array measured_plots{"line", "probes", "histogram", "conservation", "time_step"};
/// Reads rows of two numbers as points. Throws InputError.
std::vector<Point> points_of(const Value& rows);

/// One side's set-up, with no comparison and no measurements.
Setup setup_of_a(const Setup& setup);
Setup setup_of_b(const Setup& setup);

/// The scene keys that differ between two set-ups of one scene, with their values in `to`.
Values setup_changes(const SimulationType& type, const Setup& from, const Setup& to);
/// Whether the change is more than a run can take as it goes.
bool needs_restart(const SimulationType& type, const Setup& from, const Setup& to);

}  // namespace warpglass
