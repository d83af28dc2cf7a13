// Original: the mesh that is to be simplified, with its measurements and its copy on the device.
#pragma once

#include "compute/io/meshes/mesh_file.h"
#include "compute/simulations/geometry/simplify/surface_kernels.h"

namespace warpglass::simplify {

inline constexpr int max_triangles = 16'000'000;

struct Original {
  /// Throws InputError if the mesh is too large, or has no size.
  Original(Device& device, TriangleMesh given);

  /// The position as the kernels have it.
  [[nodiscard]] Vec3 scaled(Point3 position) const;

  TriangleMesh mesh;
  Box3 box;
  Point3 centre;
  double diagonal = 0;
  /// What changes of volume are measured against, in cubes of the diagonal. It is the mesh's own signed
  /// volume, or, if it encloses none, that of a cube with the same diagonal.
  double reference_volume = 0;
  bool encloses_volume = false;
  Vec3 up{};                     ///< The axis along which the mesh is a height field, or zero.
  Buffer<ErrorSphere> vertices;  ///< Each has a tolerance of 1.
  Buffer<WorkingTriangle> triangles;
  std::shared_ptr<const Buffer<std::uint32_t>> indices;  ///< The triangles again, as a Mesh takes them.
};

/// Throws InputError unless a run on a mesh of this size will fit.
void require_room_for_mesh(const Device& device, double vertices, double triangles);

}  // namespace warpglass::simplify
