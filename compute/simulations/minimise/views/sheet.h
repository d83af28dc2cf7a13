#pragma once

#include "compute/data/snapshot.h"

namespace warpglass::minimise {

/// A small field, on the host.
struct Sheet {
  static Sheet of(const Field& field) { return {field.size, field.extent, field.values->download()}; }

  [[nodiscard]] float cell(int x, int y) const;
  /// Between the four nearest cells; the nearest, if one of them is NaN.
  [[nodiscard]] float at(Point point) const;
  /// The lowest of the column of cells at x.
  [[nodiscard]] float lowest_at(double x) const;

  /// With finer cells between the same outermost centres, by cubics. A bowl keeps its exact shape.
  [[nodiscard]] Sheet smoothed() const;
  /// The pieces of the line where it has that value.
  [[nodiscard]] std::vector<std::pair<Point, Point>> contour(double level) const;

  Size size;
  Rectangle extent;
  std::vector<float> values;
};

}  // namespace warpglass::minimise
