// What is to be minimised, apart from any method or device: the function, its axes and its mask.
#pragma once

#include <optional>

#include "compute/formula/formula.h"
#include "compute/simulations/minimise/fit/data.h"

namespace warpglass::minimise {

/// A function, and the box in which to find its minimum.
struct Problem {
  /// Throws InputError.
  Problem(const SearchSettings& settings, const Definitions& definitions);

  [[nodiscard]] int dimension() const { return static_cast<int>(axes.size()); }
  /// The cost of one evaluation, in the unit of Device::max_work_per_launch().
  [[nodiscard]] double work_per_evaluation() const;
  /// Returns the same problem with its axes permuted: its axis i is this one's axis `order[i]`.
  [[nodiscard]] Problem reordered(std::span<const int> order) const;

  /// Evaluates one point in double precision. A masked or non-finite value becomes infinity, so that no
  /// search goes there.
  [[nodiscard]] Sample sample(const Coordinates& point) const;
  /// Fills in the values of many samples, on all CPU threads.
  void sample(std::span<Sample> samples) const;

  /// A start succeeds if it ends this close to the best value. The margin scales with the landscape's depth.
  [[nodiscard]] double success_margin(double best) const;
  /// The values of samples are in this unit. It is 1, unless float32 could not hold a fit's sum of squares.
  [[nodiscard]] double value_unit() const { return data ? data->unit * data->unit : 1; }

  [[nodiscard]] Coordinates coordinates_at(Coordinates positions) const;
  [[nodiscard]] Coordinates positions_of(Coordinates coordinates) const;
  [[nodiscard]] Coordinates clamped(Coordinates point) const;
  /// The largest difference along any axis, as a fraction of that axis's width.
  [[nodiscard]] double distance(const Coordinates& a, const Coordinates& b) const;

  std::vector<Axis> axes;
  std::shared_ptr<const FitData> data;  ///< Null unless it is a fit.
  /// Its variables are the axes. In a fit it is the model, and the data's x and y are its next two variables.
  Formula formula;
  std::optional<Formula> valid;  ///< The mask. Points where it is zero are left out.
  std::vector<float> constants;
  double tenth_percentile = 0;    ///< A tenth of the landscape lies below this value.
  std::string precision_warning;  ///< Why float32 cannot follow this landscape. Usually empty.

 private:
  /// Samples the landscape at random, to set `tenth_percentile` and `precision_warning`.
  void survey_landscape();
};

/// Reads a parameter that must be one row of `count` numbers. Throws InputError.
Coordinates read_point(const Rows& rows, int count, const Definitions& definitions);

}  // namespace warpglass::minimise
