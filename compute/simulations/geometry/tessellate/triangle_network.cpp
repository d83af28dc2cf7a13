// Finds a mesh's edges and creases, and a normal for each corner of each triangle. Side or corner s of
// triangle t has the number 3t + s.
#include <algorithm>
#include <numbers>
#include <numeric>

#include "compute/base/interruption.h"
#include "compute/simulations/geometry/tessellate/network.h"
#include "compute/simulations/geometry/tessellate/silhouette_kernels.h"

namespace warpglass::tessellate {
namespace {

constexpr int open_side = -1;
constexpr int branching_side = -2;

int next_corner(int corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
int vertex_at(const Network& network, int corner) { return network.faces[corner / 3].corner[corner % 3]; }

Point3 unit_or_zero(Point3 vector) {
  const double size = std::sqrt(dot(vector, vector));
  return size > 0 ? (1 / size) * vector : vector;
}

double angle_between(Point3 unit, Point3 other_unit) {
  return std::acos(std::clamp(dot(unit, other_unit), -1.0, 1.0));
}

/// Makes the edges. Returns the side that lies across each side, or `open_side`, or `branching_side`.
std::vector<int> find_edges(TriangleNetwork& network) {
  std::vector<std::pair<std::pair<int, int>, int>> sides;
  sides.reserve(3 * network.faces.size());
  for (int side = 0; side < 3 * std::ssize(network.faces); ++side)
    sides.emplace_back(std::minmax({vertex_at(network, side), vertex_at(network, next_corner(side))}), side);
  std::ranges::sort(sides);
  std::vector<int> across(sides.size());
  for (std::size_t first = 0, end = 0; first < sides.size(); first = end) {
    while (end < sides.size() && sides[end].first == sides[first].first) ++end;
    const int owner = sides[first].second;
    const NetworkEdge edge{vertex_at(network, owner), vertex_at(network, next_corner(owner)), {}, {}};
    for (std::size_t i = first; i < end; ++i) {
      const int side = sides[i].second;
      network.faces[side / 3].side[side % 3] =
          2 * static_cast<int>(network.edges.size()) + (vertex_at(network, side) == edge.first ? 0 : 1);
      across[side] = end - first == 2 ? sides[first + end - 1 - i].second
                                      : (end - first == 1 ? open_side : branching_side);
    }
    network.edges.push_back(edge);
    network.normal_corners.push_back(owner);
  }
  return across;
}

/// Each triangle's unit normal, turned to agree with its neighbours' even where the file has them flipped.
std::vector<Point3> oriented_normals(const Network& network, std::span<const int> across) {
  std::vector<Point3> normals(network.faces.size());
  std::vector<int> signs(network.faces.size());
  std::vector<int> waiting;
  for (int seed = 0; seed < std::ssize(signs); ++seed) {
    if (signs[seed] != 0) continue;
    signs[seed] = 1;
    for (waiting.push_back(seed); !waiting.empty();) {
      const int triangle = waiting.back();
      waiting.pop_back();
      const auto point = [&](int s) { return network.corners[network.faces[triangle].corner[s]]; };
      normals[triangle] = signs[triangle] * unit_or_zero(cross(point(1) - point(0), point(2) - point(0)));
      for (int side = 3 * triangle; side < 3 * triangle + 3; ++side) {
        const int other = across[side];
        if (other < 0 || signs[other / 3] != 0) continue;
        signs[other / 3] =
            vertex_at(network, side) == vertex_at(network, other) ? -signs[triangle] : signs[triangle];
        waiting.push_back(other / 3);
      }
    }
  }
  return normals;
}

/// Sets of corners that share a normal, as a union-find forest.
class CornerSets {
 public:
  explicit CornerSets(std::size_t corners) : parents_(corners) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }
  int set_of(int corner) {
    while (parents_[corner] != corner) corner = parents_[corner] = parents_[parents_[corner]];
    return corner;
  }
  void unite(int a, int b) {
    const int root = set_of(a);
    parents_[set_of(b)] = root;
  }

 private:
  std::vector<int> parents_;
};

}  // namespace

TriangleNetwork TriangleNetwork::join(const TriangleMesh& mesh, const Frame& frame, double crease_degrees) {
  TriangleNetwork network;
  network.sides = 3;
  for (const Point3 vertex : mesh.vertices) network.corners.push_back(frame.local(vertex));
  for (const auto& [a, b, c] : mesh.triangles)
    network.faces.push_back({{static_cast<int>(a), static_cast<int>(b), static_cast<int>(c), 0}, {}});
  const std::vector<int> across = find_edges(network);
  throw_if_cancelled();
  const std::vector<Point3> normals = oriented_normals(network, across);

  CornerSets sets(across.size());
  const double least_cosine = std::cos(crease_degrees * std::numbers::pi / 180);
  std::vector<double> sharpest_edges(network.corners.size());
  for (int& side : network.normal_corners) {
    const int other = across[side];
    if (other == open_side) continue;
    if (other == branching_side || dot(normals[side / 3], normals[other / 3]) < least_cosine) {
      side = CREASE_EDGE;
      continue;
    }
    for (const int end : {vertex_at(network, side), vertex_at(network, next_corner(side))})
      sharpest_edges[end] =
          std::max(sharpest_edges[end], angle_between(normals[side / 3], normals[other / 3]));
    const bool is_flipped = vertex_at(network, side) == vertex_at(network, other);
    sets.unite(side, is_flipped ? other : next_corner(other));
    sets.unite(next_corner(side), is_flipped ? next_corner(other) : other);
  }

  // Weighting by angle makes a normal independent of how flat parts were cut into triangles.
  std::vector<Point3> sums(across.size());
  for (int corner = 0; corner < std::ssize(across); ++corner) {
    const auto towards = [&](int other) {
      return unit_or_zero(network.corners[vertex_at(network, other)] -
                          network.corners[vertex_at(network, corner)]);
    };
    Point3& sum = sums[sets.set_of(corner)];
    sum = sum + angle_between(towards(next_corner(corner)), towards(next_corner(next_corner(corner)))) *
                    normals[corner / 3];
  }
  // At the tip of a cone, neighbours differ little but opposite triangles meet as at a crease. There each
  // triangle keeps its own normal.
  std::vector<bool> is_tip(across.size());
  for (int corner = 0; corner < std::ssize(across); ++corner) {
    const int set = sets.set_of(corner);
    const double tilt = angle_between(normals[corner / 3], unit_or_zero(sums[set]));
    if (std::cos(2 * tilt) < least_cosine && tilt > 1.5 * sharpest_edges[vertex_at(network, corner)])
      is_tip[set] = true;
  }
  network.corner_normals.reserve(3 * across.size());
  for (int corner = 0; corner < std::ssize(across); ++corner) {
    const int set = sets.set_of(corner);
    const Vec3 normal = as_vec3(is_tip[set] ? normals[corner / 3] : unit_or_zero(sums[set]));
    network.corner_normals.insert(network.corner_normals.end(), {normal.x, normal.y, normal.z});
  }
  return network;
}

}  // namespace warpglass::tessellate
