// What the tests of patch intersections share: running some patches, and reading their curves.
#pragma once

#include <functional>

#include "compute/numerics/bezier/patch_rows.h"
#include "compute/simulations/geometry/patches/patches.h"
#include "tests/support/support.h"

namespace warpglass::test {

using PatchList = std::vector<BezierPatch>;

inline Snapshot intersect(Device& device, const PatchList& list, Values values = {}) {
  values["patch"] = patch_rows(std::span(list).first(1));
  values["other"] = patch_rows(std::span(list).subspan(1));
  const auto simulation = patches::simulation_type().create(device, {values});
  finish(*simulation, {});
  return simulation->snapshot({});
}

inline std::string verdict_of(const Snapshot& snapshot) { return snapshot.scalar("verdict")->text(); }

using SpaceCurve = std::vector<Point3>;

inline std::vector<SpaceCurve> space_curves(const Snapshot& snapshot) {
  const Table& table = *snapshot.table("curves");
  std::vector<SpaceCurve> curves;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    curves.resize(static_cast<std::size_t>(table.column("curve")[row]) + 1);
    curves.back().push_back({table.column("x")[row], table.column("y")[row], table.column("z")[row]});
  }
  return curves;
}

inline double curve_length(const SpaceCurve& curve) {
  double sum = 0;
  for (std::size_t i = 1; i < curve.size(); ++i) sum += length(curve[i] - curve[i - 1]);
  return sum;
}

inline double distance_to_curves(Point3 point, std::span<const SpaceCurve> curves) {
  double least = unlimited;
  for (const SpaceCurve& curve : curves) {
    for (std::size_t i = 1; i < curve.size(); ++i) {
      const Point3 along = curve[i] - curve[i - 1];
      const double fraction = dot(point - curve[i - 1], along) / std::max(dot(along, along), 1e-300);
      const Point3 gap = curve[i - 1] + std::clamp(fraction, 0.0, 1.0) * along - point;
      least = std::min(least, dot(gap, gap));
    }
  }
  return std::sqrt(least);
}

/// The patch that is a function of s and t from −1 to 1. The function must be at most cubic in each.
inline BezierPatch patch_through(const std::function<Point3(double, double)>& surface) {
  // The control points of a cubic, from its values at 0, 1/3, 2/3 and 1.
  constexpr std::array<std::array<double, 4>, 4> weights{
      {{1, 0, 0, 0}, {-5.0 / 6, 3, -1.5, 1.0 / 3}, {1.0 / 3, -1.5, 3, -5.0 / 6}, {0, 0, 0, 1}}};
  constexpr std::array nodes{-1.0, -1.0 / 3, 1.0 / 3, 1.0};
  BezierPatch patch;
  for (std::size_t point = 0; point < 16; ++point) {
    for (std::size_t node = 0; node < 16; ++node)
      patch.points[point] = patch.points[point] + weights[point % 4][node % 4] *
                                                      weights[point / 4][node / 4] *
                                                      surface(nodes[node % 4], nodes[node / 4]);
  }
  return patch;
}

inline BezierPatch graph_patch(const std::function<double(double, double)>& height) {
  return patch_through([&](double s, double t) { return Point3{s, t, height(s, t)}; });
}

}  // namespace warpglass::test
