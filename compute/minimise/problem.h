#pragma once

#include <array>

#include "compute/formula/formula.h"
#include "compute/minimise/settings.h"

namespace warpglass {

inline constexpr int most_dimensions = 5;
inline const std::vector<std::string> axis_names{"x", "y", "z", "v", "w"};

/// Axes beyond the problem's dimension stay zero.
using Coordinates = std::array<double, most_dimensions>;

struct Sample {
  Coordinates point{};
  double value = unlimited;
};

/// A function, and the box in which to find its minimum.
struct Problem {
  /// Throws InputError.
  Problem(const SearchSettings& settings, const Definitions& definitions);

  [[nodiscard]] int dimension() const { return static_cast<int>(bounds.size()); }
  /// In the turns by which a Device limits a launch.
  [[nodiscard]] double work_of_node() const { return 1 + static_cast<double>(function.nodes().size()) / 8; }
  /// In double. Where the function is not finite it is infinitely high, so that no search goes there.
  [[nodiscard]] Sample sample(const Coordinates& point) const;
  [[nodiscard]] Coordinates clamped(Coordinates point) const;
  /// The largest difference along any axis, as a share of the bounds' width.
  [[nodiscard]] double distance(const Coordinates& a, const Coordinates& b) const;
  /// x and y. With one dimension, y is a thin strip about zero.
  [[nodiscard]] Rectangle plane() const;

  std::vector<Interval> bounds;
  Formula function;
  std::vector<float> constants;
};

/// The finite samples, lowest first, less those within a thousandth of the bounds' width of a lower one.
std::vector<Sample> distinct_minima(const Problem& problem, std::vector<Sample> samples);

}  // namespace warpglass
