// An ear is a convex corner whose triangle holds no other corner. Cutting it off leaves a smaller polygon.
#include "compute/io/meshes/ear_clipping.h"

#include <algorithm>

namespace warpglass::meshes {
namespace {

constexpr std::int64_t tests_per_corner = 200;
/// Corners that were in line before their coordinates were rounded should not become slivers.
constexpr double least_turn = 1e-4;

/// Whether the path from a through b to c turns left, by an angle whose sine is above `tolerance`.
bool turns_left(Point a, Point b, Point c, double tolerance) {
  const Point in{b.x - a.x, b.y - a.y};
  const Point out{c.x - b.x, c.y - b.y};
  const double area = in.x * out.y - in.y * out.x;
  return area > 0 &&
         area * area > tolerance * tolerance * (in.x * in.x + in.y * in.y) * (out.x * out.x + out.y * out.y);
}

}  // namespace

void EarClipper::flatten(std::span<const std::uint32_t> polygon, std::span<const Point3> vertices) {
  const auto count = static_cast<std::uint32_t>(polygon.size());
  const auto offset = [&](std::uint32_t i) { return vertices[polygon[i]] - vertices[polygon[0]]; };
  Point3 normal;  // Newell's normal: the direction from which the polygon looks largest.
  for (std::uint32_t i = 2; i < count; ++i) normal = normal + cross(offset(i - 1), offset(i));
  normal = length(normal) > 1e-300 ? (1 / length(normal)) * normal : Point3{0, 0, 1};
  const Point3 across = cross(std::abs(normal.x) < 0.7 ? Point3{1, 0, 0} : Point3{0, 1, 0}, normal);
  const Point3 up = cross(normal, across);
  corners_.clear();
  for (std::uint32_t i = 0; i < count; ++i)
    corners_.push_back(
        {{dot(offset(i), across), dot(offset(i), up)}, polygon[i], (i + count - 1) % count, (i + 1) % count});
}

bool EarClipper::is_convex(const Corner& corner) const {
  return turns_left(corners_[corner.previous].at, corner.at, corners_[corner.next].at, tolerance_);
}

bool EarClipper::is_ear(const Corner& corner) {
  --allowance_;
  if (!is_convex(corner)) return false;
  const Point a = corners_[corner.previous].at;
  const Point b = corner.at;
  const Point c = corners_[corner.next].at;
  return std::ranges::none_of(reflex_, [&](std::uint32_t index) {
    --allowance_;
    const Point p = corners_[index].at;
    if (turns_left(a, c, p, tolerance_) || turns_left(b, a, p, 0) || turns_left(c, b, p, 0)) return false;
    // An outline that goes round a hole passes twice through the same points.
    return !corners_[index].is_clipped && p != a && p != b && p != c;
  });
}

EarClipper::Outcome EarClipper::clip(std::span<const std::uint32_t> polygon, TriangleMesh& mesh) {
  flatten(polygon, mesh.vertices);
  allowance_ += tests_per_corner * std::ssize(polygon);
  // The corners of a round polygon turn less, the more of them there are.
  tolerance_ = std::min(least_turn, 0.1 / static_cast<double>(polygon.size()));
  reflex_.clear();
  for (std::uint32_t i = 0; i < polygon.size(); ++i) {
    if (!is_convex(corners_[i])) reflex_.push_back(i);
  }
  const auto span_of = [&](int from, int to) {
    return length(mesh.vertices[polygon[to]] - mesh.vertices[polygon[from]]);
  };
  // A quadrilateral is cut along its shorter diagonal, if that lies inside it.
  std::uint32_t at = polygon.size() == 4 && span_of(1, 3) < span_of(0, 2) ? 0 : 1;
  Outcome outcome = Outcome::clean;
  std::size_t misses = 0;
  for (std::size_t left = polygon.size(); left >= 3;) {
    if (allowance_ < 0) return Outcome::too_costly;
    Corner& corner = corners_[at];
    if (left > 3 && outcome == Outcome::clean && !is_ear(corner)) {
      at = corner.next;
      if (++misses < left) continue;
      // No ear is left. Slivers are tried next, and after those any corner will do.
      if (tolerance_ == 0) outcome = Outcome::tangled;
      tolerance_ = 0;
      misses = 0;
      continue;
    }
    Corner& previous = corners_[corner.previous];
    Corner& next = corners_[corner.next];
    if (left == 3 && turns_left(next.at, corner.at, previous.at, least_turn)) outcome = Outcome::tangled;
    if (previous.vertex != corner.vertex && corner.vertex != next.vertex && next.vertex != previous.vertex)
      mesh.triangles.push_back({previous.vertex, corner.vertex, next.vertex});
    previous.next = corner.next;
    next.previous = corner.previous;
    corner.is_clipped = true;
    at = next.next;  // Skipping a corner goes round the outline, where a fan would make long, thin triangles.
    misses = 0;
    --left;
  }
  return outcome;
}

}  // namespace warpglass::meshes
