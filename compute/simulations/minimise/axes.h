// Searches and pictures work in places: the coordinate itself on a linear axis, and its logarithm on a log
// one.
#pragma once

#include <array>
#include <cmath>

#include "compute/simulations/minimise/settings.h"

namespace warpglass::minimise {

inline constexpr int max_dimensions = 5;
inline const std::vector<std::string> usual_axis_names{"x", "y", "z", "v", "w"};

/// Axes beyond the problem's dimension stay zero.
using Coordinates = std::array<double, max_dimensions>;

struct Sample {
  Coordinates point{};  ///< As places.
  double value = unlimited;
};

struct Axis {
  std::string name;
  Interval bounds;  ///< As places.
  int nodes = 0;    ///< Zero leaves it to the grid.
  bool logarithmic = false;

  [[nodiscard]] double coordinate_at(double place) const { return logarithmic ? std::pow(10, place) : place; }
  [[nodiscard]] double place_of(double coordinate) const {
    return logarithmic ? std::log10(std::max(coordinate, 1e-300)) : coordinate;
  }
  /// For an axis of places.
  [[nodiscard]] std::string title() const { return logarithmic ? "log₁₀ " + name : name; }
};

/// Evenly spaced places, both ends included.
struct Ruler {
  Interval ends;
  int nodes = 1;

  /// The centres of `count` cells that fill `span`.
  static Ruler across(Interval span, int count) {
    return {{span.at(0.5 / count), span.at(1 - 0.5 / count)}, count};
  }

  [[nodiscard]] double at(int node) const {
    return nodes > 1 ? std::lerp(ends.low, ends.high, node / (nodes - 1.0)) : ends.low;
  }
  [[nodiscard]] double spacing() const { return nodes > 1 ? ends.width() / (nodes - 1) : 0; }
  bool operator==(const Ruler&) const = default;
};

/// Throws InputError.
std::vector<Axis> read_axes(const SearchSettings& settings, const Definitions& definitions);

/// One name for each row of bounds, whether or not the parameters are sound.
std::vector<std::string> names_in(const Values& values);

/// The parameter that holds the slices' coordinate along an axis.
std::string slice_key(int axis);

/// The axes that `numbers` counts from 1, and then the rest. A number beyond the dimension is passed over.
/// Throws InputError if one comes twice.
std::vector<int> axes_led_by(std::initializer_list<int> numbers, int dimension);

}  // namespace warpglass::minimise
