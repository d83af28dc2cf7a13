// A bracket by dual contouring of its signed distance, and a knot and a terrain on grids of parameters.
#include "compute/simulations/geometry/simplify/models.h"

#include <algorithm>
#include <map>
#include <numbers>

namespace warpglass::simplify {
namespace {

using GridNode = std::array<int, 3>;

/// It is negative inside, and never more than the true distance. Lengths are in millimetres.
double bracket_distance(Point3 p) {
  const auto norm = [](double a, double b) { return std::sqrt(a * a + b * b); };
  const double x = std::abs(p.x);
  const double y = std::abs(p.y);
  const double from_axis = norm(x, y);
  const double from_bolt = norm(x - 38, y - 21);
  const double outline = norm(std::max(x - 38, 0.0), std::max(y - 21, 0.0)) - 12;
  const double plate = std::max(outline, p.z - 10);
  const double boss = std::max(from_axis - 21, p.z - 42);
  const double ribs = std::max({y - 4, x - 45, 0.7 * (x - 21) + 0.7 * (p.z - 37)});
  const double pads = std::max(from_bolt - 9, p.z - 13);
  const double pins = std::max(norm(x - 15, y - 27) - 2.6, p.z - 14);
  const double solid = std::max(std::min({plate, boss, ribs, pads, pins}), -p.z);
  const double bore = std::min(from_axis - 11, std::max(from_axis - 15, 36 - p.z));
  const double oil_hole = norm(x, p.z - 24) - 4.5;
  return std::max({solid, -bore, 5 - from_bolt, -oil_hole});
}

/// Puts a vertex in each cell that the surface crosses, and a quadrilateral round each edge that it crosses.
class BracketContour {
 public:
  explicit BracketContour(double spacing) : spacing_(spacing) {}

  TriangleMesh mesh() && {
    const GridNode nodes{static_cast<int>(101 / spacing_) + 4, static_cast<int>(67 / spacing_) + 4,
                         static_cast<int>(43 / spacing_) + 4};
    for (int axis = 0; axis < 3; ++axis) {
      const int u = (axis + 1) % 3;
      const int v = (axis + 2) % 3;
      GridNode node{};
      for (node[v] = 0; node[v] < nodes[v]; ++node[v]) {
        for (node[u] = 0; node[u] < nodes[u]; ++node[u]) march(node, axis, nodes[axis]);
      }
    }
    return std::move(mesh_);
  }

 private:
  /// The odd offsets keep nodes off the flat faces.
  [[nodiscard]] Point3 position(GridNode node) const {
    return Point3{-50, -33, 0} + spacing_ * Point3{node[0] - 1.4371, node[1] - 1.5293, node[2] - 1.4817};
  }
  static GridNode moved(GridNode node, int axis, int steps) {
    node[axis] += steps;
    return node;
  }

  void march(GridNode node, int axis, int end) {
    double here = bracket_distance(position(node));
    while (node[axis] < end) {
      const GridNode next =
          moved(node, axis, std::max(1, static_cast<int>(0.99 * std::abs(here) / spacing_)));
      const double there = bracket_distance(position(next));
      if ((here < 0) != (there < 0)) add_quadrilateral(node, axis, here < 0);
      node = next;
      here = there;
    }
  }

  void add_quadrilateral(GridNode node, int axis, bool faces_forward) {
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    std::array corners{vertex_in(node), vertex_in(moved(node, u, -1)),
                       vertex_in(moved(moved(node, u, -1), v, -1)), vertex_in(moved(node, v, -1))};
    if (!faces_forward) std::swap(corners[1], corners[3]);
    // The diagonal that stays nearer the surface keeps a sharp edge sharp.
    const auto gap = [&](int i) {
      return std::abs(bracket_distance(0.5 * (mesh_.vertices[corners[i]] + mesh_.vertices[corners[i + 2]])));
    };
    if (gap(1) + 1e-3 * spacing_ < gap(0)) std::ranges::rotate(corners, corners.begin() + 1);
    mesh_.triangles.push_back({corners[0], corners[1], corners[2]});
    mesh_.triangles.push_back({corners[0], corners[2], corners[3]});
  }

  /// The point that is nearest to the tangent planes where the surface crosses the cell's edges.
  std::uint32_t vertex_in(GridNode cell) {
    const auto [entry, is_new] = vertices_.emplace(cell, static_cast<std::uint32_t>(mesh_.vertices.size()));
    if (!is_new) return entry->second;
    std::vector<std::pair<Point3, Point3>> planes;
    Point3 sum;
    for (int edge = 0; edge < 12; ++edge) {
      const int axis = edge / 4;
      const GridNode start = moved(moved(cell, (axis + 1) % 3, edge % 2), (axis + 2) % 3, edge / 2 % 2);
      Point3 inside = position(start);
      Point3 outside = position(moved(start, axis, 1));
      if (bracket_distance(inside) >= 0) std::swap(inside, outside);
      if (bracket_distance(inside) >= 0 || bracket_distance(outside) < 0) continue;
      for (int halving = 0; halving < 12; ++halving) {
        const Point3 middle = 0.5 * (inside + outside);
        (bracket_distance(middle) < 0 ? inside : outside) = middle;
      }
      const double value = bracket_distance(outside);
      const auto rise = [&](Point3 step) { return bracket_distance(outside + 1e-6 * step) - value; };
      const Point3 gradient{rise({1, 0, 0}), rise({0, 1, 0}), rise({0, 0, 1})};
      const Point3 normal = 1 / length(gradient) * gradient;
      planes.emplace_back(outside - value * normal, normal);
      sum = sum + planes.back().first;
    }
    const double share = 1.0 / static_cast<double>(planes.size());
    Point3 vertex = share * sum;
    for (int iteration = 0; iteration < 24; ++iteration) {
      Point3 pull;
      for (const auto& [point, normal] : planes) pull = pull + dot(point - vertex, normal) * normal;
      vertex = vertex + 1.5 * share * pull;
    }
    mesh_.vertices.push_back(vertex);
    return entry->second;
  }

  double spacing_;
  std::map<GridNode, std::uint32_t> vertices_;
  TriangleMesh mesh_;
};

/// A grid of surface(u, v), with both from 0 to 1. If it is closed, it wraps round both ways.
TriangleMesh parametric_mesh(Size cells, bool is_closed,
                             const std::function<Point3(double, double)>& surface) {
  const Size nodes = is_closed ? cells : Size{cells.x + 1, cells.y + 1};
  TriangleMesh mesh;
  const auto node = [&](int i, int j) {
    return static_cast<std::uint32_t>(i % nodes.x * nodes.y + j % nodes.y);
  };
  for (int i = 0; i < nodes.x; ++i) {
    for (int j = 0; j < nodes.y; ++j) {
      mesh.vertices.push_back(surface(static_cast<double>(i) / cells.x, static_cast<double>(j) / cells.y));
      if (i == cells.x || j == cells.y) continue;
      mesh.triangles.push_back({node(i, j), node(i + 1, j), node(i + 1, j + 1)});
      mesh.triangles.push_back({node(i, j), node(i + 1, j + 1), node(i, j + 1)});
    }
  }
  return mesh;
}

/// A tube that swells and twists along a trefoil.
Point3 knot_surface(double along, double around) {
  const double t = 2 * std::numbers::pi * along;
  const double angle = 2 * std::numbers::pi * around;
  const auto curve = [](double s) {
    return Point3{std::sin(s) + 2 * std::sin(2 * s), std::cos(s) - 2 * std::cos(2 * s),
                  -1.1 * std::sin(3 * s)};
  };
  const auto unit = [](Point3 a) { return 1 / length(a) * a; };
  const Point3 tangent = unit(curve(t + 1e-4) - curve(t - 1e-4));
  const Point3 side = unit(cross(tangent, {0, 0, 1}));
  const double swelling = (1 - std::cos(3 * t)) / 2;
  const double radius = (0.46 + 0.2 * swelling) * (1 + 0.1 * swelling * std::cos(3 * angle + 9 * t));
  return curve(t) + radius * (std::cos(angle) * side + std::sin(angle) * cross(side, tangent));
}

/// Ridges that rise from a flat lake. Lengths are in metres.
Point3 terrain_surface(double u, double v) {
  double height = 0;
  double x = 5 * u + 0.6;
  double y = 3.75 * v + 1.9;
  for (int octave = 0; octave < 6; ++octave) {
    const double wave = std::sin(x + 0.8 * std::sin(1.3 * y + octave)) * std::cos(y + 0.7 * std::sin(x));
    height += std::pow(0.42, octave) * (1 - std::sqrt(wave * wave + 0.004));
    const double turned_x = 1.6 * x - 1.2 * y;
    y = 1.2 * x + 1.6 * y;
    x = turned_x;
  }
  const double upland = 0.25 + 0.55 * v + 0.3 * u * u;
  return {4000 * u, 3000 * v, std::max(800 * upland * height - 400, 0.0)};
}

}  // namespace

TriangleMesh generate_model(Model model, int triangles) {
  if (model == Model::bracket) {
    // This is its area, and a little more for the faces that cross the grid at a slant.
    constexpr double area = 29'000;
    return BracketContour(std::sqrt(2 * area / triangles)).mesh();
  }
  const double aspect = model == Model::knot ? 9 : 4.0 / 3;
  const auto across = static_cast<int>(std::lround(std::sqrt(triangles / (2 * aspect))));
  const Size cells{triangles / (2 * across), across};
  return model == Model::knot ? parametric_mesh(cells, true, knot_surface)
                              : parametric_mesh(cells, false, terrain_surface);
}

}  // namespace warpglass::simplify
