// Cross-sections: lines across which the flow is measured.
#pragma once

#include "compute/data/snapshot.h"
#include "compute/numerics/time_series.h"
#include "compute/simulations/fluids/shallow_water/ground.h"
#include "compute/simulations/fluids/shallow_water/kernels/stage_kernels.h"

namespace warpglass::shallow_water {

/// The discharge across a few lines, in every step. A copy of it serves as a checkpoint.
class Sections {
 public:
  static inline const Quantity plot{"discharge", "Discharge", "m³/s"};

  /// Replaces the lines. One that is unchanged keeps its history. Throws InputError, and then changes
  /// nothing.
  void set(const Rows& rows, const Ground& ground);

  [[nodiscard]] std::size_t size() const { return lines_.size(); }
  /// The staircase of faces that follows a line, between the cell corners nearest to its ends. No water can
  /// cross the line without crossing the staircase.
  [[nodiscard]] std::vector<CountedFace> faces(std::size_t line, const Ground& ground) const;

  void add(double time, std::span<const double> discharges);
  /// Adds the lines and their table to a snapshot.
  void add_to(Snapshot& snapshot) const;
  [[nodiscard]] std::size_t bytes() const { return series_.bytes(); }

 private:
  struct Line {
    Point from;
    Point to;
    std::string name;
  };

  std::vector<Line> lines_;
  TimeSeries series_;
};

}  // namespace warpglass::shallow_water
