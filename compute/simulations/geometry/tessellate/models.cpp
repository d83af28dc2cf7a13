// Patches come from uniform cubic B-splines, which makes them join smoothly.
#include "compute/simulations/geometry/tessellate/models.h"

#include <algorithm>
#include <functional>
#include <map>
#include <numbers>

namespace warpglass::tessellate {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

/// Gives a point for each column and row, also one beyond each end.
using ControlGrid = std::function<Point3(int, int)>;

void add_spline(std::vector<BezierPatch>& patches, Size spans, const ControlGrid& control) {
  // Each row gives one Bézier point of a span from its four B-spline points, in sixths.
  constexpr std::array<std::array<double, 4>, 4> sixths{
      {{1, 4, 1, 0}, {0, 4, 2, 0}, {0, 2, 4, 0}, {0, 1, 4, 1}}};
  for (int row = 0; row < spans.y; ++row) {
    for (int column = 0; column < spans.x; ++column) {
      BezierPatch& patch = patches.emplace_back();
      for (int from = 0; from < 16; ++from) {
        const Point3 point = control(column - 1 + from % 4, row - 1 + from / 4);
        for (int to = 0; to < 16; ++to)
          patch.points[to] =
              patch.points[to] + sixths[to % 4][from % 4] * sixths[to / 4][from / 4] / 36 * point;
      }
    }
  }
}

/// Point `row` of a profile of radii and heights that begins and ends on the axis. Beyond its ends it goes on
/// through the axis, which closes the surface smoothly.
Point profile_point(std::span<const Point> profile, int row) {
  const int last = static_cast<int>(profile.size()) - 1;
  const int mirrored = row < 0 ? -row : std::min(row, 2 * last - row);
  return {mirrored == row ? profile[row].x : -profile[mirrored].x, profile[mirrored].y};
}

std::vector<BezierPatch> jug() {
  // The profile runs out along the foot, up the outside, over the lip and down the inside.
  static constexpr std::array<Point, 17> profile{{{0, 0.03},
                                                  {0.5, 0},
                                                  {0.72, -0.03},
                                                  {0.36, 0.2},
                                                  {0.8, 0.5},
                                                  {1.2, 1.2},
                                                  {0.86, 1.85},
                                                  {0.36, 2.2},
                                                  {0.42, 2.7},
                                                  {0.68, 3.02},
                                                  {0.6, 3.08},
                                                  {0.33, 2.7},
                                                  {0.27, 2.2},
                                                  {0.76, 1.8},
                                                  {1.05, 1.2},
                                                  {0.6, 0.5},
                                                  {0, 0.4}}};
  constexpr int around = 8;
  std::vector<BezierPatch> patches;
  add_spline(patches, {around, static_cast<int>(profile.size()) - 1}, [](int column, int row) {
    const auto [radius, height] = profile_point(profile, row);
    const double angle = full_turn * column / around;
    Point3 point{radius * std::cos(angle), radius * std::sin(angle), height};
    // The lip is drawn out into a spout on one side.
    const double lip = std::clamp((height - 2.4) / 0.6, 0.0, 1.0);
    const int from_spout = std::abs((column + around) % around - around / 2);
    if (from_spout == 0) point = point + lip * Point3{-0.55, 0, 0.16};
    if (from_spout == 1) point = point + lip * Point3{0, -0.4 * point.y, 0.16};
    return point;
  });
  // The handle is a strap, whose ends are buried in the wall.
  static constexpr std::array<Point, 9> path{{{0.97, 1.27},
                                              {1, 1.3},
                                              {1.3, 1.55},
                                              {1.72, 2.15},
                                              {1.55, 2.85},
                                              {0.95, 2.95},
                                              {0.55, 2.6},
                                              {0.36, 2.54},
                                              {0.34, 2.54}}};
  static constexpr int last = static_cast<int>(path.size()) - 1;
  add_spline(patches, {4, last}, [](int column, int row) {
    const int at = row < 0 ? -row : std::min(row, 2 * last - row);
    const Point before = path[std::max(at - 1, 0)];
    const Point after = path[std::min(at + 1, last)];
    const Point3 along{after.x - before.x, 0, after.y - before.y};
    const double size = at % last == 0 ? 0 : (at == row ? 1 : -1);
    const double angle = full_turn * column / 4;
    return Point3{path[at].x, 0, path[at].y} +
           size * (0.11 * std::cos(angle) / length(along) * cross({0, 1, 0}, along) +
                   Point3{0, 0.22 * std::sin(angle), 0});
  });
  return patches;
}

/// A point on a tube round a trefoil knot. Both `around` and `along` are in turns.
Point3 knot_point(double around, double along, double radius) {
  const auto centre = [](double turns) {
    const double angle = full_turn * turns;
    const double reach = 2 + std::cos(3 * angle);
    return Point3{reach * std::cos(2 * angle), reach * std::sin(2 * angle), 1.1 * std::sin(3 * angle)};
  };
  const Point3 tangent = centre(along + 1e-3) - centre(along - 1e-3);
  const Point3 side = cross({0, 0, 1}, tangent);
  const Point3 above = cross(tangent, side);
  return centre(along) + radius * std::cos(full_turn * around) / length(side) * side +
         radius * std::sin(full_turn * around) / length(above) * above;
}

std::vector<BezierPatch> knot() {
  std::vector<BezierPatch> patches;
  add_spline(patches, {4, 24}, [](int column, int row) {
    return knot_point(column / 4.0, row / 24.0, 0.85 + 0.2 * std::cos(full_turn * row / 8));
  });
  return patches;
}

/// Hills on both sides of a winding valley. They are as rough everywhere, so that levels differ by distance.
std::vector<BezierPatch> landscape() {
  constexpr int spans = 28;
  std::vector<BezierPatch> patches;
  add_spline(patches, {spans, spans}, [](int column, int row) {
    const double x = 4.0 * column / spans - 2;
    const double y = 4.0 * row / spans - 2;
    double hills = 0;
    // Waves a golden angle apart never line up.
    for (int wave = 0; wave < 14; ++wave) {
      const double direction = 2.39996 * wave;
      const double frequency = 4 + 1.2 * wave;
      hills += std::sin(frequency * (x * std::cos(direction) + y * std::sin(direction)) + wave * wave) /
               std::sqrt(frequency);
    }
    const double bank = 1 - std::exp(-std::pow((x - 0.25 * std::sin(2.4 * y)) / 0.45, 2));
    return Point3{x, y, (0.03 + 0.06 * bank) * hills + 0.16 * bank - 0.2};
  });
  return patches;
}

/// An icosahedron whose triangles are cut into four, twice, with every vertex on the unit sphere.
TriangleMesh icosphere() {
  TriangleMesh mesh{{{0, 0, 1}, {0, 0, -1}}, {}};
  for (std::uint32_t i = 0; i < 10; ++i) {
    const double angle = full_turn * i / 10;
    mesh.vertices.push_back(std::sqrt(0.2) *
                            Point3{2 * std::cos(angle), 2 * std::sin(angle), i % 2 == 0 ? 1.0 : -1.0});
    const std::uint32_t a = 2 + i;
    const std::uint32_t b = 2 + (i + 1) % 10;
    const std::uint32_t c = 2 + (i + 2) % 10;
    if (i % 2 == 0) mesh.triangles.insert(mesh.triangles.end(), {{0, a, c}, {a, b, c}});
    if (i % 2 == 1) mesh.triangles.insert(mesh.triangles.end(), {{1, c, a}, {c, b, a}});
  }
  for (int round = 0; round < 2; ++round) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> middles;
    const auto middle = [&](std::uint32_t a, std::uint32_t b) {
      const auto [entry, is_new] =
          middles.try_emplace(std::minmax({a, b}), static_cast<std::uint32_t>(mesh.vertices.size()));
      const Point3 sum = mesh.vertices[a] + mesh.vertices[b];
      if (is_new) mesh.vertices.push_back((1 / length(sum)) * sum);
      return entry->second;
    };
    for (const auto& [a, b, c] : std::exchange(mesh.triangles, {})) {
      const std::array between{middle(a, b), middle(b, c), middle(c, a)};
      mesh.triangles.insert(
          mesh.triangles.end(),
          {{a, between[0], between[2]}, {b, between[1], between[0]}, {c, between[2], between[1]}, between});
    }
  }
  return mesh;
}

/// Rows of `size.x` vertices round a tube, with the last row joined to the first if it `is_ring`. Otherwise
/// the first and last rows are single points.
TriangleMesh tube(Size size, bool is_ring, const ControlGrid& position) {
  TriangleMesh mesh;
  std::map<std::pair<int, int>, std::uint32_t> numbers;
  const auto vertex = [&](int column, int row) {
    const std::pair at(!is_ring && row % size.y == 0 ? 0 : column % size.x, is_ring ? row % size.y : row);
    const auto [entry, is_new] = numbers.try_emplace(at, static_cast<std::uint32_t>(numbers.size()));
    if (is_new) mesh.vertices.push_back(position(at.first, at.second));
    return entry->second;
  };
  for (int row = 0; row < size.y; ++row) {
    for (int column = 0; column < size.x; ++column) {
      const std::array quad{vertex(column, row), vertex(column + 1, row), vertex(column + 1, row + 1),
                            vertex(column, row + 1)};
      if (quad[0] != quad[1]) mesh.triangles.push_back({quad[0], quad[1], quad[2]});
      if (quad[2] != quad[3]) mesh.triangles.push_back({quad[0], quad[2], quad[3]});
    }
  }
  return mesh;
}

/// Its foot and its collar have creases.
TriangleMesh pawn() {
  static constexpr std::array<Point, 16> profile{{{0, 0},
                                                  {1, 0},
                                                  {1, 0.18},
                                                  {0.82, 0.2},
                                                  {0.82, 0.42},
                                                  {0.52, 0.72},
                                                  {0.33, 1.2},
                                                  {0.28, 1.7},
                                                  {0.62, 1.78},
                                                  {0.26, 1.92},
                                                  {0.52, 2.14},
                                                  {0.6, 2.45},
                                                  {0.52, 2.74},
                                                  {0.3, 2.96},
                                                  {0.15, 3.02},
                                                  {0, 3.04}}};
  return tube({10, static_cast<int>(profile.size()) - 1}, false, [](int column, int row) {
    const double angle = full_turn * column / 10;
    return Point3{profile[row].x * std::cos(angle), profile[row].x * std::sin(angle), profile[row].y};
  });
}

}  // namespace

Model built_in_model(BuiltIn which) {
  switch (which) {
    case BuiltIn::jug: return {.patches = jug()};
    case BuiltIn::knot: return {.patches = knot()};
    // The camera stays 2.2 diagonals from its target, so a small box puts it over the near edge.
    case BuiltIn::landscape:
      return {.patches = landscape(), .framed = Box3{{-0.3, -0.3, -0.3}, {0.3, 0.3, 0.3}}};
    case BuiltIn::ball: return {.mesh = icosphere()};
    case BuiltIn::coarse_knot:
      return {.mesh = tube({8, 36}, true,
                           [](int column, int row) { return knot_point(column / 8.0, row / 36.0, 0.62); })};
    case BuiltIn::pawn: break;
  }
  return {.mesh = pawn()};
}

}  // namespace warpglass::tessellate
