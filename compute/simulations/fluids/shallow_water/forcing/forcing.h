// The host's side of everything that drives the water. Formulas are evaluated in double, a few steps ahead.
#pragma once

#include <functional>

#include "compute/simulations/fluids/shallow_water/ground.h"

namespace warpglass::shallow_water {

/// Rain, sources, inflows or levels. Each supplies a few channels. A channel is one value that changes with
/// time, and one column of the table in forcing_kernels.h.
class Forcing {
 public:
  /// Estimates of what given values of the channels do to the water.
  struct Impact {
    /// The water added, in m³/s. It is zero for what is counted at the boundaries.
    double discharge = 0;
    double crossing_rate = 0;  ///< A step must be short enough for waves that cross this many cells a second.
    double rise = 0;           ///< About how far it lifts the water; for rain, in each second.
    double depth = 0;          ///< About how deep it makes it.
  };

  virtual ~Forcing() = default;

  [[nodiscard]] virtual int channels() const = 0;
  [[nodiscard]] virtual bool depends_on_time() const = 0;
  [[nodiscard]] virtual bool is_level() const { return false; }
  /// Each rate's mean over `times`, or each level at the start of `times`. Throws InputError if a value is
  /// invalid.
  [[nodiscard]] virtual std::vector<double> values(Interval times) const = 0;
  [[nodiscard]] virtual Impact impact(std::span<const double> values, double gravity) const = 0;
};

/// The mean of each of `function`'s values over an interval, by adaptive Simpson quadrature, which closes in
/// on a jump. It starts from equal `pieces`, and cuts those at the rows of any series that the `formulas`
/// read.
std::vector<double> mean_over(Interval span, const std::function<std::vector<double>(double)>& function,
                              std::span<const Formula> formulas = {}, int pieces = 1);

/// The mean of each of several formulas of t alone.
std::vector<double> means_of(std::span<const Formula> formulas, Interval times);

/// The crossing rate that keeps the first step short when dry land fills at that many metres a second.
double filling_rate(const Ground& ground, double depth_per_second, double gravity);

}  // namespace warpglass::shallow_water
