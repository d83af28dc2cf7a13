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
  /// In the turns by which a Device limits a launch.
  [[nodiscard]] double work_of_node() const;
  /// The same problem, whose axis i is this one's `order[i]`.
  [[nodiscard]] Problem reordered(std::span<const int> order) const;

  /// In double. Where the function is masked or not finite it is infinitely high, so that no search goes
  /// there.
  [[nodiscard]] Sample sample(const Coordinates& point) const;
  /// The same for many, on all threads.
  void sample(std::span<Sample> samples) const;

  /// A start succeeds if it ends this close to the best value. It follows the depth of the landscape.
  [[nodiscard]] double success_margin(double best) const;
  /// The values of samples are in this unit. It is 1, unless float32 could not hold a fit's sum of squares.
  [[nodiscard]] double value_unit() const { return data ? data->unit * data->unit : 1; }

  [[nodiscard]] Coordinates coordinates_at(Coordinates places) const;
  [[nodiscard]] Coordinates places_of(Coordinates coordinates) const;
  [[nodiscard]] Coordinates clamped(Coordinates point) const;
  /// The largest difference along any axis, as a share of the bounds' width.
  [[nodiscard]] double distance(const Coordinates& a, const Coordinates& b) const;

  std::vector<Axis> axes;
  std::shared_ptr<const Data> data;  ///< Null unless it is a fit.
  /// Of the axes. In a fit it is the model, and the data's x and y are its next two variables.
  Formula formula;
  std::optional<Formula> valid;
  std::vector<float> constants;
  double low_ground = 0;  ///< A value that a tenth of the landscape lies below.
  std::string rounding;   ///< Why float32 cannot follow this landscape. Usually empty.

 private:
  void survey();
};

/// The first `count` numbers of a parameter's only row. Throws InputError.
Coordinates read_point(const Rows& rows, int count, const Definitions& definitions);

}  // namespace warpglass::minimise
