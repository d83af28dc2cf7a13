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

inline const std::vector<std::string> mesh_extensions{".obj", ".stl", ".ply", ".off"};
/// Whether the name ends in one of those, in either case.
bool is_mesh_name(const std::filesystem::path& path);
/// The scene keys that show the whole of a mesh file, upright. Most programs write OBJ with y up, and the
/// other formats with z.
Values view_of_mesh_file(const std::filesystem::path& path);

/// Chooses the format by the name's extension. Throws InputError.
MeshFile read_mesh(const std::filesystem::path& path);

/// Writes OBJ, binary STL or binary PLY, by the name's extension. Throws InputError for any other, and
/// RunError.
void write_mesh(const std::filesystem::path& path, const TriangleMesh& mesh);

/// The same triangles, with one vertex for each position.
TriangleMesh welded(TriangleMesh mesh);

/// A Mesh with no buffers yet. The camera frames that box, and positions are measured from its middle.
Mesh mesh_in_box(const OutputInfo& info, const Box3& box);
Mesh upload(Device& device, const OutputInfo& info, const TriangleMesh& mesh);
/// Copies a mesh from its device. Any thread may call it.
TriangleMesh download(const Mesh& mesh);

}  // namespace warpglass
