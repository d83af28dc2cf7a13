// Centres and scales a mesh in double precision, so that floats serve wherever it lies and whatever its
// units.
#include "compute/simulations/geometry/simplify/original.h"

#include <algorithm>

#include "compute/base/format.h"

namespace warpglass::simplify {
namespace {

/// Whether each edge is walked as often one way as the other. If so, the hashes of the two ways cancel.
bool has_no_boundary(const TriangleMesh& mesh) {
  const auto hash = [](std::uint64_t from, std::uint64_t to) {
    std::uint64_t bits = (from << 32 | to) * 0x9E3779B97F4A7C15ULL;
    bits = (bits ^ bits >> 32) * 0xBF58476D1CE4E5B9ULL;
    return bits ^ bits >> 29;
  };
  std::uint64_t sum = 0;
  for (const auto& [a, b, c] : mesh.triangles)
    sum += hash(a, b) - hash(b, a) + hash(b, c) - hash(c, b) + hash(c, a) - hash(a, c);
  return sum == 0;
}

}  // namespace

void require_room_for_mesh(const Device& device, double vertices, double triangles) {
  if (triangles > max_triangles)
    throw InputError(formatted("it has {:.0f} triangles, and the most that can be simplified is {} million",
                               triangles, max_triangles / 1'000'000));
  // A vertex has its star and its listed points. A triangle is in two trees, the cells and the pictures.
  device.require_memory(500 * vertices + 800 * triangles, 100 * vertices + 50 * triangles);
}

Original::Original(Device& device, TriangleMesh given)
    : mesh(std::move(given)), box(Box3{}.with(mesh.vertices)) {
  require_room_for_mesh(device, static_cast<double>(mesh.vertices.size()),
                        static_cast<double>(mesh.triangles.size()));
  centre = box.centre();
  diagonal = box.diagonal();
  if (!Interval{1e-30, 1e30}.contains(diagonal))
    throw InputError(formatted("it is {:g} across, and must be between 1e-30 and 1e30", diagonal));

  double volume = 0;
  const std::array<Point3, 6> axes{{{0, 0, 1}, {0, 0, -1}, {0, 1, 0}, {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}}};
  std::array<bool, 6> is_seen_from_behind{};
  std::vector<WorkingTriangle> corners;
  corners.reserve(mesh.triangles.size());
  std::vector<std::uint32_t> flat;
  flat.reserve(3 * mesh.triangles.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    const auto at = [this](std::uint32_t v) { return 1 / diagonal * (mesh.vertices[v] - centre); };
    const Point3 normal = cross(at(b) - at(a), at(c) - at(a));
    volume += dot(at(a), normal) / 6;
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const double facing = dot(normal, axes[i]);
      if (facing <= 0 && dot(normal, normal) > 1e-32) is_seen_from_behind[i] = true;
    }
    corners.push_back({static_cast<int>(a), static_cast<int>(b), static_cast<int>(c), 0});
    flat.insert(flat.end(), {a, b, c});
  }
  encloses_volume = has_no_boundary(mesh) && std::abs(volume) > 1e-12;
  reference_volume = encloses_volume ? volume : std::pow(3.0, -1.5);
  if (const auto axis = static_cast<std::size_t>(std::ranges::find(is_seen_from_behind, false) -
                                                 is_seen_from_behind.begin());
      axis < axes.size())
    up = {static_cast<float>(axes[axis].x), static_cast<float>(axes[axis].y),
          static_cast<float>(axes[axis].z)};

  std::vector<ErrorSphere> spheres;
  spheres.reserve(mesh.vertices.size());
  for (const Point3& position : mesh.vertices) spheres.push_back({scaled(position), 1});
  vertices = Buffer<ErrorSphere>(device, spheres);
  triangles = Buffer<WorkingTriangle>(device, corners);
  indices = std::make_shared<Buffer<std::uint32_t>>(device, flat);
}

Vec3 Original::scaled(Point3 position) const {
  const Point3 at = 1 / diagonal * (position - centre);
  return {static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z)};
}

}  // namespace warpglass::simplify
