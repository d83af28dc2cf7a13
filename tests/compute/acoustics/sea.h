// What the tests of acoustics share: running a scene for its receivers, and comparing losses.
#pragma once

#include <algorithm>
#include <cmath>

#include "compute/base/format.h"
#include "tests/support/support.h"

namespace warpglass::test {

inline std::string receivers_key(std::span<const Point> points) {
  Value::List rows;
  for (const Point point : points) rows.push_back(Value::pair(point.x, point.y));
  return "receivers=" + Value(rows).literal();
}

/// `count` receivers at one depth, at the multiples of `spacing`.
inline std::vector<Point> receivers_along(double depth, double spacing, int count) {
  std::vector<Point> points;
  for (int i = 1; i <= count; ++i) points.push_back({i * spacing, depth});
  return points;
}

/// The receivers' losses. The one pixel is at the middle of the section, so the picture costs little.
inline std::vector<double> losses_at(Device& device, const Settings& settings,
                                     std::span<const Point> points) {
  return run(device, "acoustics", Settings{"pixels=[1, 1]", "ray_fan=0", receivers_key(points)} + settings)
      .table("receivers")
      ->column("tl_db");
}

/// Nulls dominate the largest error, so losses are compared by a quantile: usually the median.
inline double error_quantile(std::span<const double> found, std::span<const double> expected,
                             double quantile = 0.5) {
  REQUIRE(found.size() == expected.size());
  REQUIRE(!found.empty());
  std::vector<double> errors;
  errors.reserve(found.size());
  for (std::size_t i = 0; i < found.size(); ++i)
    errors.push_back(std::isnan(found[i]) ? unlimited : std::abs(found[i] - expected[i]));
  std::ranges::sort(errors);
  return errors[std::lround(quantile * static_cast<double>(errors.size() - 1))];
}

}  // namespace warpglass::test
