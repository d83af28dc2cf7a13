// A small 2D field in host memory, for interpolating and contouring.
#pragma once

#include "compute/data/snapshot.h"

namespace warpglass::minimise {

struct HostField {
  static HostField of(const Field& field) { return {field.size, field.extent, field.values->download()}; }

  [[nodiscard]] float cell(int x, int y) const;
  /// Interpolates between the four nearest cells. If one of them is NaN, it returns the nearest.
  [[nodiscard]] float at(Point point) const;
  /// The lowest value in the column of cells at x.
  [[nodiscard]] float lowest_at(double x) const;

  /// Returns a finer field between the same outermost centres, by cubic splines. A parabola keeps its exact
  /// shape.
  [[nodiscard]] HostField smoothed() const;
  /// Returns the line segments of the contour at `level`.
  [[nodiscard]] std::vector<std::pair<Point, Point>> contour(double level) const;

  Size size;
  Rectangle extent;
  std::vector<float> values;
};

}  // namespace warpglass::minimise
