// Everything here is in double. Nearest points are found by Gauss–Newton steps.
#include "tests/compute/geometry/tessellation_checks.h"

#include <algorithm>

#include "app/scene/library.h"

namespace warpglass::test {
namespace {

Point3 box_centre(const Mesh& mesh) { return {mesh.extent.x.at(0.5), mesh.extent.y.at(0.5), mesh.z.at(0.5)}; }
double box_diameter(const Mesh& mesh) {
  return std::hypot(mesh.extent.x.width(), mesh.extent.y.width(), mesh.z.width());
}

struct SurfaceSpot {
  const TruePiece* piece = nullptr;
  double u = 0;
  double v = 0;
  Point3 point;
};

SurfaceSpot moved_towards(SurfaceSpot spot, Point3 target) {
  const auto& at = spot.piece->at;
  for (int step = 0; step < 8; ++step) {
    const Point3 du = 1e6 * (at(spot.u + 1e-6, spot.v) - spot.point);
    const Point3 dv = 1e6 * (at(spot.u, spot.v + 1e-6) - spot.point);
    const Point3 miss = target - spot.point;
    const double damping = 1e-9 * (dot(du, du) + dot(dv, dv));
    const double uu = dot(du, du) + damping;
    const double vv = dot(dv, dv) + damping;
    const double uv = dot(du, dv);
    const double u =
        std::clamp(spot.u + (vv * dot(du, miss) - uv * dot(dv, miss)) / (uu * vv - uv * uv), 0.0, 1.0);
    const double v =
        std::clamp(spot.v + (uu * dot(dv, miss) - uv * dot(du, miss)) / (uu * vv - uv * uv), 0.0, 1.0);
    const double scale = spot.piece->is_triangle ? std::max(u + v, 1.0) : 1;
    const bool has_settled = std::abs(u / scale - spot.u) + std::abs(v / scale - spot.v) < 1e-6;
    spot = {spot.piece, u / scale, v / scale, at(u / scale, v / scale)};
    if (has_settled) break;
  }
  return spot;
}

/// Tries seeds from the nearest outwards, until one leads to a point that `is_near_enough`.
SurfaceSpot nearest_spot(std::span<const SurfaceSpot> seeds, SurfaceSpot best, Point3 target,
                         const std::function<bool(Point3)>& is_near_enough) {
  const auto distance = [target](const SurfaceSpot& spot) {
    return dot(spot.point - target, spot.point - target);
  };
  if (is_near_enough(best.point)) return best;
  std::vector<std::pair<double, const SurfaceSpot*>> nearby;
  nearby.reserve(seeds.size());
  for (const SurfaceSpot& seed : seeds) nearby.emplace_back(distance(seed), &seed);
  const auto end = nearby.begin() + std::min<std::ptrdiff_t>(std::ssize(nearby), 100);
  std::ranges::nth_element(nearby, end - 1);
  std::sort(nearby.begin(), end);
  for (auto seed = nearby.begin(); seed != end && !is_near_enough(best.point); ++seed)
    best = std::ranges::min(best, moved_towards(*seed->second, target), {}, distance);
  return best;
}

}  // namespace

EdgeCounts edge_counts(const TriangleMesh& mesh) {
  std::vector<std::pair<unsigned, unsigned>> sides;
  for (const auto& [a, b, c] : mesh.triangles) sides.insert(sides.end(), {{a, b}, {b, c}, {c, a}});
  std::ranges::sort(sides);
  EdgeCounts counts;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const auto [from, to] = sides[i];
    counts.repeated += from == to || (i > 0 && sides[i - 1] == sides[i]) ? 1 : 0;
    if (std::ranges::binary_search(sides, std::pair(to, from))) continue;
    ++counts.open;
    counts.open_length += length(mesh.vertices.at(to) - mesh.vertices.at(from));
  }
  counts.euler =
      static_cast<int>(mesh.vertices.size() + mesh.triangles.size() - (sides.size() + counts.open) / 2);
  return counts;
}

Eye eye_on(const Mesh& mesh, const Viewpoint& viewpoint) {
  return viewpoint.eye(box_centre(mesh), box_diameter(mesh));
}

double worst_pixel_error(const Mesh& mesh, const Viewpoint& viewpoint, std::span<const TruePiece> surface) {
  const Eye eye = eye_on(mesh, viewpoint);
  const auto seen = [&eye](Point3 point) {
    const Point3 sight = point - eye.position;
    const double depth = dot(sight, eye.forward);
    return Point3{eye.focal_pixels * dot(sight, eye.right) / depth,
                  eye.focal_pixels * dot(sight, eye.up) / depth, depth};
  };
  std::vector<SurfaceSpot> seeds;
  for (const TruePiece& piece : surface) {
    for (const double u : {0.1, 0.4, 0.85}) {
      for (const double v : {0.1, 0.4, 0.85}) {
        if (!piece.is_triangle || u + v < 1) seeds.push_back({&piece, u, v, piece.at(u, v)});
      }
    }
  }
  const TriangleMesh triangles = download(mesh);
  const double near_depth = 0.2 * box_diameter(mesh);
  SurfaceSpot spot = seeds.front();
  double worst = 0.1;
  for (std::size_t t = 0; t < triangles.triangles.size(); ++t) {
    const auto& corners = triangles.triangles[t];
    const Point3 sum =
        triangles.vertices[corners[0]] + triangles.vertices[corners[1]] + triangles.vertices[corners[2]];
    const std::size_t which = (t + t / 5) % 4;
    const Point3 sample = which == 3 ? (1.0 / 3) * sum : 0.5 * (sum - triangles.vertices[corners.at(which)]);
    const Point3 at = seen(sample);
    if (at.z < near_depth || 2 * std::abs(at.x) > viewpoint.pixels.x ||
        2 * std::abs(at.y) > viewpoint.pixels.y)
      continue;
    const auto error_from = [&](Point3 point) {
      return std::max(std::hypot(seen(point).x - at.x, seen(point).y - at.y),
                      length(point - sample) * eye.focal_pixels / at.z);
    };
    // The last spot is usually near. Only a sample that would be the worst so far needs the whole search.
    spot = nearest_spot(seeds, moved_towards(spot, sample), sample,
                        [&](Point3 point) { return error_from(point) <= worst; });
    worst = std::max(error_from(spot.point), worst);
  }
  return worst;
}

ViewedRun::ViewedRun(Device& device, const Settings& settings)
    : scene_(load_scene("tessellate", settings)), simulation_(scene_.type->create(device, scene_.setup)) {}

Snapshot ViewedRun::from(const Viewpoint& viewpoint) {
  scene_.setup.viewpoint = viewpoint;
  simulation_->update(scene_.setup);
  finish(*simulation_, {});
  return simulation_->snapshot(scene_.field_names());
}

std::vector<Viewpoint> views_of(const Mesh& mesh, std::span<const TruePiece> surface, int count) {
  constexpr std::array zooms{1.0, 1000.0, 6.0, 0.25, 60.0, 2.5};
  std::vector<Viewpoint> views;
  for (int i = 0; i < count; ++i) {
    const Point3 offset =
        (1 / box_diameter(mesh)) * (surface[37 * i % surface.size()].at(0.02 * i, 0) - box_centre(mesh));
    const auto fraction = [](double from_centre) { return std::clamp(0.5 + from_centre, 0.0, 1.0); };
    views.push_back({{fraction(offset.x), fraction(offset.y), fraction(offset.z)},
                     zooms.at(i % zooms.size()),
                     137.5 * i,
                     85 * std::sin(2.3 * i + 0.1),
                     i % 4 == 3 ? Size{300, 700} : Size{640, 360}});
  }
  return views;
}

}  // namespace warpglass::test
