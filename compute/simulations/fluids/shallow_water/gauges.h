#pragma once

#include "compute/data/snapshot.h"
#include "compute/simulations/fluids/shallow_water/ground.h"
#include "compute/simulations/fluids/shallow_water/time_series.h"

namespace warpglass::shallow_water {

/// The level, depth and velocity at some places, after every step. A copy is a checkpoint.
class Gauges {
 public:
  explicit Gauges(const Basin& basin);

  /// The tables that they may add.
  static std::vector<Quantity> plots();

  [[nodiscard]] std::vector<Index> cells(const Ground& ground) const;
  /// `readings` has h, u, v and the bed for each.
  void add(double time, std::span<const float> readings);
  /// Adds their marks and their levels.
  void add_to(Snapshot& snapshot) const;
  /// Adds their other tables, which matter less.
  void add_details_to(Snapshot& snapshot) const;
  [[nodiscard]] std::size_t bytes() const { return series_.bytes(); }

 private:
  struct Peak {
    double level = NAN;
    double time = NAN;  ///< Of that level.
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
