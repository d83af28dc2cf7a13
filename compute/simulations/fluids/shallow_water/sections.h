#pragma once

#include "compute/data/snapshot.h"
#include "compute/simulations/fluids/shallow_water/ground.h"
#include "compute/simulations/fluids/shallow_water/stage_kernels.h"
#include "compute/simulations/fluids/shallow_water/time_series.h"

namespace warpglass::shallow_water {

/// The discharge across some lines, in every step. A copy is a checkpoint.
class Sections {
 public:
  static inline const Quantity plot{"discharge", "Discharge", "m³/s"};

  /// A line that stays keeps its past. Throws InputError, and then changes nothing.
  void set(const Rows& rows, const Ground& ground);

  [[nodiscard]] std::size_t size() const { return lines_.size(); }
  /// The staircase of faces that follows a line, from the corner of a cell nearest to each end. No water can
  /// cross the one and not the other.
  [[nodiscard]] std::vector<CountedFace> faces(std::size_t line, const Ground& ground) const;

  void add(double time, std::span<const double> discharges);
  /// Adds their marks and their table.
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
