// Network: the corners, edges and faces of a model, which say what its faces share.
#pragma once

#include <vector>

#include "compute/io/meshes/mesh_file.h"
#include "compute/numerics/bezier/bezier_patch.h"
#include "compute/simulations/geometry/tessellate/stitch_kernels.h"

namespace warpglass::tessellate {

/// The box that the camera frames. Kernels measure from its centre, in a unit near its diagonal.
struct Frame {
  /// Throws InputError if the box is a point, or too small for floats.
  explicit Frame(Box3 bounds);

  [[nodiscard]] Point3 local(Point3 world) const { return (1 / unit) * (world - box.centre()); }

  Box3 box;
  double unit = 1;  ///< A power of two.
};

inline Vec3 as_vec3(Point3 point) {
  return {static_cast<float>(point.x), static_cast<float>(point.y), static_cast<float>(point.z)};
}

/// Positions are local to a Frame.
struct Network {
  int sides = 4;
  std::vector<Point3> corners;
  std::vector<NetworkEdge> edges;
  std::vector<NetworkFace> faces;
};

struct PatchNetwork : Network {
  std::vector<BezierPatch> patches;

  /// Patches share an edge where they have the same four control points, in either order.
  static PatchNetwork join(std::span<const BezierPatch> world_patches, const Frame& frame);
  /// The same surface, with each patch split into four.
  [[nodiscard]] PatchNetwork split() const;
  /// How many edges belong to only one patch.
  [[nodiscard]] std::size_t open_edges() const;
};

struct TriangleNetwork : Network {
  /// The normal at each corner of each triangle. It is a mean over the triangles that no crease parts from
  /// it.
  std::vector<float> corner_normals;
  /// For each edge, the corner of a triangle from which it runs, or CREASE_EDGE.
  std::vector<int> normal_corners;

  /// An edge is a crease if its triangles turn by more than `crease_degrees`, or if it has more than two.
  static TriangleNetwork join(const TriangleMesh& mesh, const Frame& frame, double crease_degrees);
};

}  // namespace warpglass::tessellate
