// Measures meshes in double precision, with none of the product's geometry.
#pragma once

#include <set>

#include "compute/io/meshes/mesh_file.h"

namespace warpglass::test {

double box_diagonal(const TriangleMesh& mesh);
double signed_volume(const TriangleMesh& mesh);
/// Its length is twice the triangle's area.
Point3 face_normal(const TriangleMesh& mesh, std::size_t triangle);

/// The largest distance from one surface to the other, at points no more than `spacing` apart.
double sampled_distance(const TriangleMesh& from, const TriangleMesh& to, double spacing);
/// The larger of the two directions. It and `spacing` are fractions of the original's diagonal.
double two_sided_distance(const TriangleMesh& original, const TriangleMesh& result, double spacing);

struct MeshTopology {
  /// Each edge that lacks exactly one triangle each way: its ends' coordinates, then those two counts.
  std::set<std::array<double, 8>> irregular_edges;
  int euler_characteristic = 0;
  int repeated_faces = 0;
  bool operator==(const MeshTopology&) const = default;
};
MeshTopology topology_of(const TriangleMesh& mesh);

}  // namespace warpglass::test
