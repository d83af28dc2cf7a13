// Polygons: a mesh as its file lists it, and the four readers that make one.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "compute/base/geometry.h"

namespace warpglass::meshes {

inline constexpr std::size_t max_triangles = 50'000'000;
/// An STL file lists three vertices for each triangle.
inline constexpr std::size_t max_listed_vertices = 3 * max_triangles;
/// Larger coordinates would not fit the floats that a device draws.
inline constexpr double max_coordinate = 1e30;

struct Polygons {
  std::vector<Point3> vertices;
  std::vector<std::uint32_t> corners;  ///< The indices of each face's vertices, one face after another.
  std::vector<std::uint32_t> ends;     ///< Where each face ends in `corners`.
  std::string remarks;                 ///< Sentences for the report, each after a space.

  /// Makes a face of the corners that have been added since the last one.
  void end_face() { ends.push_back(static_cast<std::uint32_t>(corners.size())); }
  [[nodiscard]] std::size_t open_corners() const { return corners.size() - (ends.empty() ? 0 : ends.back()); }
};

// Each gives finite coordinates and indices that are in range, or throws InputError.
Polygons read_obj(const std::filesystem::path& path);
Polygons read_stl(const std::filesystem::path& path);
Polygons read_ply(const std::filesystem::path& path);
Polygons read_off(const std::filesystem::path& path);

/// Throws an InputError that names the file and the cause.
[[noreturn]] void refuse_mesh(const std::filesystem::path& path, const std::string& cause);
/// Throws InputError if that many are past the limits, or will not fit in memory.
void require_room(const std::filesystem::path& path, std::size_t vertices, std::size_t triangles);
/// The whole of a binary file. Throws InputError.
std::string read_mesh_bytes(const std::filesystem::path& path);
/// Whether each coordinate is a number within `max_coordinate`.
bool is_usable(Point3 vertex);
/// As in "1 face" and "2 faces".
std::string counted(std::size_t count, std::string_view one, std::string_view many);

}  // namespace warpglass::meshes
