// Writes OBJ and PLY so that they read back exactly, and STL as nearly as its floats allow.
#include <algorithm>
#include <charconv>

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/meshes/mesh_file.h"

namespace warpglass {
namespace {

/// STL is refused if rounding would move a vertex by more than this fraction of the box's diagonal.
constexpr double max_stl_rounding = 1e-4;

template <class T>
void append_bytes(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

/// Appends a space, and the shortest text that reads back as the same number.
template <class T>
void append_number(std::string& text, T value) {
  std::array<char, 32> digits{' '};
  text.append(digits.data(), std::to_chars(digits.data() + 1, digits.data() + digits.size(), value).ptr);
}

std::array<float, 3> as_floats(Point3 point) {
  return {static_cast<float>(point.x), static_cast<float>(point.y), static_cast<float>(point.z)};
}

/// The furthest that a vertex moves when it is rounded to floats.
double float_rounding(const TriangleMesh& mesh) {
  double furthest = 0;
  for (const Point3 vertex : mesh.vertices) {
    for (const double exact : {vertex.x, vertex.y, vertex.z})
      furthest = std::max(furthest, std::abs(exact - static_cast<float>(exact)));
  }
  return furthest;
}

std::string obj_text(const TriangleMesh& mesh) {
  std::string text;
  text.reserve(64 * mesh.vertices.size() + 26 * mesh.triangles.size());
  for (const Point3 vertex : mesh.vertices) {
    text += 'v';
    for (const double coordinate : {vertex.x, vertex.y, vertex.z}) append_number(text, coordinate);
    text += '\n';
  }
  for (const auto& triangle : mesh.triangles) {
    text += 'f';
    for (const std::uint32_t corner : triangle) append_number(text, corner + 1);
    text += '\n';
  }
  return text;
}

std::string stl_bytes(const TriangleMesh& mesh) {
  const double rounding = float_rounding(mesh);
  if (const double diagonal = Box3{}.with(mesh.vertices).diagonal(); rounding > max_stl_rounding * diagonal)
    throw InputError(
        formatted("STL holds only floats, which would move this mesh's vertices by up to {:.2g}, "
                  "and it is only {:.2g} across. Save it as OBJ or PLY, which are exact",
                  rounding, diagonal));
  std::string bytes = formatted("{:<80}", "Binary STL from Warpglass");
  bytes.reserve(84 + 50 * mesh.triangles.size());
  append_bytes(bytes, static_cast<std::uint32_t>(mesh.triangles.size()));
  for (const auto& [a, b, c] : mesh.triangles) {
    const Point3 normal = cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]);
    const double size = length(normal);
    append_bytes(bytes, as_floats(size > 0 ? (1 / size) * normal : normal));
    for (const std::uint32_t corner : {a, b, c}) append_bytes(bytes, as_floats(mesh.vertices[corner]));
    append_bytes(bytes, std::uint16_t{0});
  }
  return bytes;
}

std::string ply_bytes(const TriangleMesh& mesh) {
  // More programs read floats, so doubles are used only where they are needed.
  const bool fits_floats = float_rounding(mesh) == 0;
  std::string bytes = formatted(
      "ply\nformat binary_little_endian 1.0\ncomment from Warpglass\nelement vertex {0}\nproperty {1} x\n"
      "property {1} y\nproperty {1} z\nelement face {2}\nproperty list uchar int "
      "vertex_indices\nend_header\n",
      mesh.vertices.size(), fits_floats ? "float" : "double", mesh.triangles.size());
  bytes.reserve(bytes.size() + 24 * mesh.vertices.size() + 13 * mesh.triangles.size());
  for (const Point3 vertex : mesh.vertices) {
    if (fits_floats) {
      append_bytes(bytes, as_floats(vertex));
    } else {
      append_bytes(bytes, vertex);
    }
  }
  for (const auto& triangle : mesh.triangles) {
    bytes += '\3';
    append_bytes(bytes, triangle);
  }
  return bytes;
}

}  // namespace

void write_mesh(const std::filesystem::path& path, const TriangleMesh& mesh) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".obj") return write_file(path, {obj_text(mesh)});
  if (extension == ".stl") return write_file(path, {stl_bytes(mesh)});
  if (extension == ".ply") return write_file(path, {ply_bytes(mesh)});
  throw InputError("the name must end in .obj, .stl or .ply, but it is " + excerpt(path.filename().string()));
}

}  // namespace warpglass
