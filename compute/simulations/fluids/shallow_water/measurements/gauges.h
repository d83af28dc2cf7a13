// Gauges: points at which the water is recorded over time.
#pragma once

#include "compute/data/snapshot.h"
#include "compute/numerics/time_series.h"
#include "compute/simulations/fluids/shallow_water/ground.h"

namespace warpglass::shallow_water {

/// The level, depth and velocity at a few positions, after every step. A copy of it serves as a checkpoint.
class Gauges {
 public:
  explicit Gauges(const InitialState& initial);

  /// The tables that gauges may add to a snapshot.
  static std::vector<Quantity> plots();

  [[nodiscard]] std::vector<Index> cells(const Ground& ground) const;
  /// `readings` holds h, u, v and the bed for each gauge.
  void add(double time, std::span<const float> readings);
  /// Adds the gauges' markers, and the table of their levels.
  void add_to(Snapshot& snapshot) const;
  /// Adds the gauges' other tables. These matter less, so they come later in the strip of plots.
  void add_details_to(Snapshot& snapshot) const;
  [[nodiscard]] std::size_t bytes() const { return series_.bytes(); }

 private:
  struct Peak {
    double level = NAN;
    double time = NAN;  ///< When that level was reached.
    double depth = NAN;
    double speed = NAN;
  };
  using Measured = std::vector<std::vector<double>>;

  [[nodiscard]] Table table_of(int reading, double now) const;
  [[nodiscard]] Table with_measured(Table levels) const;
  [[nodiscard]] Table peaks() const;

  std::vector<Gauge> gauges_;
  std::shared_ptr<const Measured> measured_;
  double datum_;
  TimeSeries series_;
  std::vector<Peak> peaks_;
};

}  // namespace warpglass::shallow_water
