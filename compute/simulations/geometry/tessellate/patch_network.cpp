// Finds the corners and edges that patches share, and splits patches without losing track of them.
#include <algorithm>
#include <map>
#include <unordered_map>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/simulations/geometry/tessellate/network.h"

namespace warpglass::tessellate {
namespace {

/// The control points of each side, anticlockwise from the corner (0, 0).
constexpr std::array<std::array<int, 4>, 4> side_points{
    {{0, 1, 2, 3}, {3, 7, 11, 15}, {15, 14, 13, 12}, {12, 8, 4, 0}}};

/// Gives the same number to points that differ only by rounding, as those of two formulas may.
class PointNumbers {
 public:
  int number_of(Point3 point) {
    for (const double dx : {-tolerance, tolerance}) {
      for (const double dy : {-tolerance, tolerance}) {
        for (const double dz : {-tolerance, tolerance}) {
          const auto [begin, end] = cells_.equal_range(cell_of(point + Point3{dx, dy, dz}));
          for (auto entry = begin; entry != end; ++entry) {
            if (length(points_[entry->second] - point) <= tolerance) return entry->second;
          }
        }
      }
    }
    points_.push_back(point);
    return cells_.emplace(cell_of(point), static_cast<int>(points_.size()) - 1)->second;
  }

 private:
  static constexpr double tolerance = 3e-8;

  static std::uint64_t cell_of(Point3 point) {
    std::uint64_t key = 0;
    for (const double coordinate : {point.x, point.y, point.z})
      key = (key + static_cast<std::uint64_t>(std::llround(coordinate / (4 * tolerance)))) *
            0x9E3779B97F4A7C15U;
    return key;
  }

  std::vector<Point3> points_;
  std::unordered_multimap<std::uint64_t, int> cells_;
};

/// Gives each edge its corners and its curve, from one of its patches.
void shape_edges(PatchNetwork& network) {
  for (std::size_t f = 0; f < network.faces.size(); ++f) {
    const NetworkFace& face = network.faces[f];
    for (std::size_t s = 0; s < 4; ++s) {
      if (face.side[s] == COLLAPSED_SIDE) continue;
      const auto point = [&](int i) { return network.patches[f].points[side_points[s][i]]; };
      const Point3 third = (1.0 / 3) * (point(3) - point(0));
      NetworkEdge edge{face.corner[s], face.corner[(s + 1) % 4], as_vec3(point(1) - point(0) - third),
                       as_vec3(point(2) - point(3) + third)};
      if (face.side[s] % 2 == 1) edge = {edge.last, edge.first, edge.last_bend, edge.first_bend};
      network.edges[face.side[s] / 2] = edge;
    }
  }
}

/// De Casteljau's algorithm at 1/2, along u (stride 1) or v (stride 4). Gives the lower or the upper half.
BezierPatch half_of(BezierPatch patch, int stride, bool is_upper) {
  for (int line = 0; line < 4; ++line) {
    const auto point = [&](int i) -> Point3& {
      return patch.points[line * (5 - stride) + (is_upper ? 3 - i : i) * stride];
    };
    for (int round = 1; round < 4; ++round) {
      for (int i = 3; i >= round; --i) point(i) = 0.5 * (point(i - 1) + point(i));
    }
  }
  return patch;
}

}  // namespace

Frame::Frame(Box3 bounds) : box(bounds) {
  if (!(box.diagonal() > 1e-30))
    throw InputError(formatted("the model is {:g} across, but must be more than 1e-30", box.diagonal()));
  // A box with no height would always be seen from above.
  const double least_height = std::max(1e-6 * box.diagonal(), 1e-15 * std::abs(box.low.z));
  if (box.high.z - box.low.z < least_height) {
    box.low.z -= least_height;
    box.high.z += least_height;
  }
  unit = std::exp2(std::round(std::log2(box.diagonal())));
}

PatchNetwork PatchNetwork::join(std::span<const BezierPatch> world_patches, const Frame& frame) {
  PatchNetwork network;
  PointNumbers numbers;
  std::map<int, int> corner_numbers;
  std::map<std::array<int, 4>, int> edge_numbers;
  for (BezierPatch patch : world_patches) {
    for (Point3& point : patch.points) point = frame.local(point);
    NetworkFace face{};
    for (std::size_t s = 0; s < 4; ++s) {
      std::array<int, 4> forwards{};
      std::ranges::transform(side_points[s], forwards.begin(),
                             [&](int i) { return numbers.number_of(patch.points[i]); });
      const auto [corner, is_new] =
          corner_numbers.try_emplace(forwards[0], static_cast<int>(corner_numbers.size()));
      if (is_new) network.corners.push_back(patch.points[side_points[s][0]]);
      face.corner[s] = corner->second;
      face.side[s] = COLLAPSED_SIDE;
      if (std::ranges::count(forwards, forwards[0]) == 4) continue;
      const std::array backwards{forwards[3], forwards[2], forwards[1], forwards[0]};
      const auto edge =
          edge_numbers.try_emplace(std::min(forwards, backwards), static_cast<int>(edge_numbers.size()))
              .first;
      face.side[s] = 2 * edge->second + (backwards < forwards ? 1 : 0);
    }
    network.patches.push_back(patch);
    network.faces.push_back(face);
  }
  network.edges.resize(edge_numbers.size());
  shape_edges(network);
  return network;
}

PatchNetwork PatchNetwork::split() const {
  // Edge e gains a corner at its middle, and becomes edges 2e and 2e + 1. Each patch gains a centre and four
  // spokes, which run from its sides to that centre.
  PatchNetwork finer;
  finer.corners = corners;
  finer.corners.resize(corners.size() + edges.size() + faces.size());
  finer.edges.resize(2 * edges.size() + 4 * faces.size());
  for (std::size_t f = 0; f < faces.size(); ++f) {
    const NetworkFace& face = faces[f];
    const auto middle = [&](int s) {
      return face.side[s] == COLLAPSED_SIDE ? face.corner[s]
                                            : static_cast<int>(corners.size()) + face.side[s] / 2;
    };
    const auto half = [&](int s, int which) {
      const int against = face.side[s] % 2;
      return face.side[s] == COLLAPSED_SIDE ? int{COLLAPSED_SIDE}
                                            : 2 * (face.side[s] - against + (which ^ against)) + against;
    };
    const auto spoke = [&](int s) { return 2 * (static_cast<int>(2 * edges.size() + 4 * f) + s); };
    const int centre = static_cast<int>(corners.size() + edges.size() + f);
    for (int s = 0; s < 4; ++s) {
      const int before = (s + 3) % 4;
      NetworkFace quarter{{face.corner[s], middle(s), centre, middle(before)},
                          {half(s, 0), spoke(s), spoke(before) + 1, half(before, 1)}};
      // The quarter keeps the patch's own u and v, so the corner that they share keeps its number.
      std::ranges::rotate(quarter.corner, quarter.corner + (4 - s) % 4);
      std::ranges::rotate(quarter.side, quarter.side + (4 - s) % 4);
      const BezierPatch patch = half_of(half_of(patches[f], 1, s == 1 || s == 2), 4, s >= 2);
      for (int i = 0; i < 4; ++i) finer.corners[quarter.corner[i]] = patch.points[side_points[i][0]];
      finer.faces.push_back(quarter);
      finer.patches.push_back(patch);
    }
  }
  shape_edges(finer);
  return finer;
}

std::size_t PatchNetwork::open_edges() const {
  std::vector<int> uses(edges.size());
  for (const NetworkFace& face : faces) {
    for (const int side : face.side) {
      if (side != COLLAPSED_SIDE) ++uses[side / 2];
    }
  }
  return std::ranges::count(uses, 1);
}

}  // namespace warpglass::tessellate
