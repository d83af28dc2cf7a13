// The axes of a minimisation, and points along them.
//
// A coordinate is what the user's formula sees. Searches and pictures work in positions instead. A position
// is the coordinate itself on a linear axis, and its base-10 logarithm on a log axis.
#pragma once

#include <array>
#include <cmath>

#include "compute/simulations/minimise/settings.h"

namespace warpglass::minimise {

inline constexpr int max_dimensions = 5;
inline const std::vector<std::string> usual_axis_names{"x", "y", "z", "v", "w"};

/// Axes beyond the problem's dimension stay zero.
using Coordinates = std::array<double, max_dimensions>;

/// A point, and the function's value there.
struct Sample {
  Coordinates point{};  ///< Positions, not coordinates.
  double value = unlimited;
};

struct Axis {
  std::string name;
  Interval bounds;  ///< Positions, not coordinates.
  int nodes = 0;    ///< Number of grid nodes; 0 to use the scene's `grid`.
  bool logarithmic = false;

  [[nodiscard]] double coordinate_at(double position) const {
    return logarithmic ? std::pow(10, position) : position;
  }
  [[nodiscard]] double position_of(double coordinate) const {
    return logarithmic ? std::log10(std::max(coordinate, 1e-300)) : coordinate;
  }
  /// The label for a plot axis that shows positions.
  [[nodiscard]] std::string title() const { return logarithmic ? "log₁₀ " + name : name; }
};

/// One axis of a grid: evenly spaced positions, with both ends included.
struct GridAxis {
  Interval ends;
  int nodes = 1;

  /// Puts a node at the centre of each of `count` cells that fill `span`.
  static GridAxis cell_centres(Interval span, int count) {
    return {{span.at(0.5 / count), span.at(1 - 0.5 / count)}, count};
  }

  [[nodiscard]] double at(int node) const {
    return nodes > 1 ? std::lerp(ends.low, ends.high, node / (nodes - 1.0)) : ends.low;
  }
  [[nodiscard]] double spacing() const { return nodes > 1 ? ends.width() / (nodes - 1) : 0; }
  bool operator==(const GridAxis&) const = default;
};

/// Returns one axis for each row of `bounds`. Throws InputError.
std::vector<Axis> read_axes(const SearchSettings& settings, const Definitions& definitions);

/// Returns a name for each row of `bounds`, even if the parameters are invalid.
std::vector<std::string> names_in(const Values& values);

/// The name of the parameter that holds the slices' coordinate along an axis.
std::string slice_key(int axis);

/// Returns all the axes, counted from 0, with those in `numbers` first. `numbers` counts from 1, as users do,
/// and any beyond the dimension are ignored. Throws InputError if a number comes twice.
std::vector<int> axes_starting_with(std::initializer_list<int> numbers, int dimension);

}  // namespace warpglass::minimise
