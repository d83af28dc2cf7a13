// Distances by dense sampling and plain search, and topology by counting edges.
#include "tests/support/mesh_checks.h"

#include <algorithm>
#include <map>

namespace warpglass::test {
namespace {

struct MeasuredFace {
  Point3 a, b, c;
  Point3 centre;
  double radius = 0;
};

std::vector<MeasuredFace> measured_faces(const TriangleMesh& mesh) {
  std::vector<MeasuredFace> faces;
  for (const auto& [i, j, k] : mesh.triangles) {
    const Point3 a = mesh.vertices[i];
    const Point3 b = mesh.vertices[j];
    const Point3 c = mesh.vertices[k];
    const Point3 centre = 1.0 / 3 * (a + b + c);
    faces.push_back(
        {a, b, c, centre, std::max({length(a - centre), length(b - centre), length(c - centre)})});
  }
  return faces;
}

double distance_to_face(Point3 p, const MeasuredFace& face) {
  const Point3 normal = cross(face.b - face.a, face.c - face.a);
  double square = unlimited;
  const auto try_side = [&](Point3 from, Point3 to) {
    const Point3 side = to - from;
    const Point3 offset = p - from;
    if (dot(cross(side, offset), normal) > 0) return;
    const Point3 gap = offset - std::clamp(dot(offset, side) / dot(side, side), 0.0, 1.0) * side;
    square = std::min(square, dot(gap, gap));
  };
  try_side(face.a, face.b);
  try_side(face.b, face.c);
  try_side(face.c, face.a);
  return square < unlimited ? std::sqrt(square)
                            : std::abs(dot(p - face.a, normal)) / std::sqrt(dot(normal, normal));
}

/// Keeps the largest of the distances of the points that it is given.
class FarthestPoint {
 public:
  explicit FarthestPoint(const TriangleMesh& mesh) : faces_(measured_faces(mesh)) {}

  /// The search spreads from the last point's face, and stops at any face that is nearer than the record.
  void add(Point3 p) {
    const auto count = static_cast<int>(faces_.size());
    const MeasuredFace* faces = faces_.data();
    const int start = last_;
    double nearest = unlimited;
    for (int step = 0; step < count && nearest > largest_; ++step) {
      const int i = (start + (step % 2 == 0 ? step / 2 : count - 1 - step / 2)) % count;
      const double x = p.x - faces[i].centre.x;
      const double y = p.y - faces[i].centre.y;
      const double z = p.z - faces[i].centre.z;
      const double reach = nearest + faces[i].radius;
      if (x * x + y * y + z * z > reach * reach) continue;
      if (const double distance = distance_to_face(p, faces[i]); distance < nearest) {
        nearest = distance;
        last_ = i;
      }
    }
    largest_ = std::max(largest_, nearest);
  }
  [[nodiscard]] double largest() const { return largest_; }

 private:
  std::vector<MeasuredFace> faces_;
  int last_ = 0;
  double largest_ = 0;
};

}  // namespace

double box_diagonal(const TriangleMesh& mesh) {
  const auto width = [&](double Point3::* axis) {
    const auto [low, high] = std::ranges::minmax(mesh.vertices, {}, axis);
    return high.*axis - low.*axis;
  };
  return std::hypot(width(&Point3::x), width(&Point3::y), width(&Point3::z));
}

double signed_volume(const TriangleMesh& mesh) {
  double volume = 0;
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i)
    volume += dot(mesh.vertices[mesh.triangles[i][0]] - mesh.vertices[0], face_normal(mesh, i)) / 6;
  return volume;
}

Point3 face_normal(const TriangleMesh& mesh, std::size_t triangle) {
  const auto [a, b, c] = mesh.triangles[triangle];
  return cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]);
}

double sampled_distance(const TriangleMesh& from, const TriangleMesh& to, double spacing) {
  FarthestPoint farthest(to);
  const auto parts_of = [spacing](Point3 side) { return static_cast<int>(length(side) / spacing) + 1; };
  for (const MeasuredFace& face : measured_faces(from)) {
    const int rows = std::max(parts_of(face.b - face.a), parts_of(face.c - face.a));
    for (int row = 0; row <= rows; ++row) {
      const double down = static_cast<double>(row) / rows;
      const Point3 start = face.a + down * (face.b - face.a);
      const Point3 across = down * (face.c - face.b);
      const int columns = parts_of(across);
      for (int column = 0; column <= columns; ++column)
        farthest.add(start + static_cast<double>(column) / columns * across);
    }
  }
  return farthest.largest();
}

double two_sided_distance(const TriangleMesh& original, const TriangleMesh& result, double spacing) {
  const double diagonal = box_diagonal(original);
  return std::max(sampled_distance(original, result, spacing * diagonal),
                  sampled_distance(result, original, spacing * diagonal)) /
         diagonal;
}

MeshTopology topology_of(const TriangleMesh& mesh) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::array<double, 2>> edges;
  std::set<std::array<std::uint32_t, 3>> faces;
  for (std::array<std::uint32_t, 3> corners : mesh.triangles) {
    for (std::size_t i = 0; i < 3; ++i) {
      const std::uint32_t from = corners[i];
      const std::uint32_t to = corners[(i + 1) % 3];
      ++edges[std::minmax(from, to)][from < to ? 0 : 1];
    }
    std::ranges::sort(corners);
    faces.insert(corners);
  }
  MeshTopology topology{.euler_characteristic = static_cast<int>(
                            std::ssize(mesh.vertices) - std::ssize(edges) + std::ssize(mesh.triangles)),
                        .repeated_faces = static_cast<int>(mesh.triangles.size() - faces.size())};
  for (const auto& [ends, uses] : edges) {
    if (uses[0] == 1 && uses[1] == 1) continue;
    const Point3 a = mesh.vertices[ends.first];
    const Point3 b = mesh.vertices[ends.second];
    topology.irregular_edges.insert(std::max(std::array{a.x, a.y, a.z, b.x, b.y, b.z, uses[0], uses[1]},
                                             std::array{b.x, b.y, b.z, a.x, a.y, a.z, uses[1], uses[0]}));
  }
  return topology;
}

}  // namespace warpglass::test
