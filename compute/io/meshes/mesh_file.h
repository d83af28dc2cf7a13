// Reads and writes triangle meshes: Wavefront OBJ, STL, PLY and OFF.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "compute/data/snapshot.h"

namespace warpglass {

/// A mesh on the host, in world coordinates.
struct TriangleMesh {
  std::vector<Point3> vertices;
  /// Indices of vertices, anticlockwise as seen from outside.
  std::vector<std::array<std::uint32_t, 3>> triangles;
};

struct MeshFile {
  /// Vertices at the same position are welded, and polygons are cut into triangles. Every vertex is used, and
  /// a triangle's three are different. It may still be open, non-manifold or inconsistently oriented.
  TriangleMesh mesh;
  InputReport report;
};

/// Chooses the format by the name's extension. Throws InputError.
MeshFile read_mesh(const std::filesystem::path& path);

/// Writes OBJ, binary STL or binary PLY, by the name's extension. Throws InputError for any other, and
/// RunError.
void write_mesh(const std::filesystem::path& path, const TriangleMesh& mesh);

/// Copies a mesh from its device. Any thread may call it.
TriangleMesh download(const Mesh& mesh);

}  // namespace warpglass
