// Evaluates a patch in double, bounds it, and rounds it for the device.
#include "compute/numerics/bezier/bezier_patch.h"

#include <algorithm>

namespace warpglass {
namespace {

/// The four cubic Bernstein polynomials at one parameter, and their derivatives.
struct CubicBasis {
  std::array<double, 4> value;
  std::array<double, 4> slope;
};

CubicBasis cubic_basis(double t) {
  const double s = 1 - t;
  return {{s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t},
          {-3 * s * s, 3 * s * (s - 2 * t), 3 * t * (2 * s - t), 3 * t * t}};
}

}  // namespace

BezierPatch::Sample BezierPatch::at(double u, double v) const {
  const CubicBasis along_u = cubic_basis(u);
  const CubicBasis along_v = cubic_basis(v);
  Sample sample;
  for (std::size_t j = 0; j < 4; ++j) {
    Point3 row;
    Point3 row_slope;
    for (std::size_t i = 0; i < 4; ++i) {
      row = row + along_u.value[i] * control(i, j);
      row_slope = row_slope + along_u.slope[i] * control(i, j);
    }
    sample.point = sample.point + along_v.value[j] * row;
    sample.du = sample.du + along_v.value[j] * row_slope;
    sample.dv = sample.dv + along_v.slope[j] * row;
  }
  return sample;
}

Box3 control_box(std::span<const BezierPatch> patches) {
  Box3 box;
  for (const BezierPatch& patch : patches) box = box.with(patch.points);
  return box;
}

std::vector<float> control_floats(std::span<const BezierPatch> patches, Point3 origin, double unit) {
  std::vector<float> floats;
  floats.reserve(48 * patches.size());
  for (const BezierPatch& patch : patches) {
    for (const Point3 point : patch.points) {
      const Point3 offset = point - origin;
      for (const double coordinate : {offset.x, offset.y, offset.z})
        floats.push_back(static_cast<float>(coordinate / unit));
    }
  }
  return floats;
}

}  // namespace warpglass
