// What drives the water from outside, as the host knows it. Formulas are evaluated in double, a few steps
// ahead.
#pragma once

#include <functional>

#include "compute/simulations/fluids/shallow_water/ground.h"

namespace warpglass::shallow_water {

/// Rain, sources, inflows or levels: each is a few channels of the device's table.
class Forcing {
 public:
  /// What those values of its channels do to the water.
  struct Impact {
    double discharge = 0;      ///< In m³/s, unless it is counted at the sides.
    double crossing_rate = 0;  ///< A step must be short enough for waves that cross this many cells a second.
    double rise = 0;           ///< About how far it lifts the water; for rain, in each second.
    double depth = 0;          ///< About how deep it makes it.
  };

  virtual ~Forcing() = default;

  [[nodiscard]] virtual int channels() const = 0;
  [[nodiscard]] virtual bool depends_on_time() const = 0;
  [[nodiscard]] virtual bool is_level() const { return false; }
  /// Each rate's mean over that time, or each level at its start. Throws InputError if one makes no sense.
  [[nodiscard]] virtual std::vector<double> values(Interval times) const = 0;
  [[nodiscard]] virtual Impact impact(std::span<const double> values, double gravity) const = 0;
};

/// The mean of each of `function`'s values over an interval, by adaptive Simpson quadrature, which closes in
/// on a jump. It starts from equal `pieces`, and cuts those at the rows of any series that the `formulas`
/// read.
std::vector<double> mean_over(Interval span, const std::function<std::vector<double>(double)>& function,
                              std::span<const Formula> formulas = {}, int pieces = 1);

/// The same, for formulas of t alone.
std::vector<double> means_of(std::span<const Formula> formulas, Interval times);

/// The crossing rate that keeps the first step short when dry land fills at that many metres a second.
double filling_rate(const Ground& ground, double depth_per_second, double gravity);

}  // namespace warpglass::shallow_water
