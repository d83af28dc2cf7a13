// BezierPatch: the control net of a bicubic patch on the host, in double.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "compute/base/geometry.h"

namespace warpglass {

struct BezierPatch {
  /// A point of the patch, and its derivatives along u and v.
  struct Sample {
    Point3 point;
    Point3 du;
    Point3 dv;
  };

  std::array<Point3, 16> points{};  ///< The control points, with u fastest.

  /// The control point in column i, which counts along u, and row j.
  [[nodiscard]] Point3 control(std::size_t i, std::size_t j) const { return points[4 * j + i]; }
  [[nodiscard]] Sample at(double u, double v) const;
  bool operator==(const BezierPatch&) const = default;
};

/// The box round some control points. The patches lie within it too.
/// The box round the control points, which holds the patches too.
Box3 control_box(std::span<const BezierPatch> patches);

/// The control points as kernels read them: (point − origin) / unit, as three floats each.
std::vector<float> control_floats(std::span<const BezierPatch> patches, Point3 origin, double unit = 1);

}  // namespace warpglass
