#pragma once

#include "compute/core/simulation.h"
#include "compute/shallow_water/basin.h"
#include "compute/shallow_water/instrument_kernels.h"

namespace warpglass {

/// Records the surface level at some places after every step. A long run is thinned to every second
/// step, then every fourth, and so on, so that the record stays bounded.
class Gauges {
 public:
  Gauges(Device& device, const Basin& basin, Grid grid, int most_steps_in_batch);

  void queue_reading(const Buffer<Clock>& clock, const Buffer<float>& state);
  /// Fetches the readings of a batch. Its step 0 is the state before it, which only a run's start needs.
  void collect(int first_step, int last_step);

  /// Adds their marks and their table; and if there are measured levels, a table with those too.
  void add_to(Snapshot& snapshot, const Quantity& quantity, const Quantity& against_measured) const;

  [[nodiscard]] Checkpoint save() const;
  void restore(const Checkpoint& checkpoint);

 private:
  using Row = std::vector<double>;  ///< The time, then a level for each gauge.

  std::vector<Point> places_;
  std::vector<Row> measured_;
  double datum_;
  Grid grid_;
  Buffer<Index> cells_;
  Buffer<GaugeReading> readings_;
  std::vector<Row> rows_;
  Row latest_;
  std::int64_t seen_ = 0;
  std::int64_t stride_ = 1;
};

}  // namespace warpglass
