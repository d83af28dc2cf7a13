// What the four readers share: limits, welding, cutting polygons into triangles, and the report.
#include "compute/io/meshes/mesh_file.h"

#include <algorithm>
#include <bit>

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/interruption.h"
#include "compute/base/text.h"
#include "compute/io/meshes/ear_clipping.h"
#include "compute/io/meshes/polygons.h"

namespace warpglass {
namespace meshes {
namespace {

constexpr std::uint32_t no_vertex = ~0U;

void require_memory_for(const std::filesystem::path& path, double bytes) {
  try {
    require_host_memory(bytes);
  } catch (const InputError& error) {
    refuse_mesh(path, error.what());
  }
}

std::uint64_t hash_of(Point3 position) {
  std::uint64_t hash = 0;
  for (const double coordinate : {position.x, position.y, position.z}) {
    hash ^= std::bit_cast<std::uint64_t>(coordinate);
    hash = (hash ^ hash >> 32U) * 0x9E3779B97F4A7C15U;
    hash = (hash ^ hash >> 29U) * 0xBF58476D1CE4E5B9U;
  }
  return hash >> 32U;
}

/// Returns the distinct positions in the file's order, and makes the corners name those.
std::vector<Point3> weld(Polygons& polygons) {
  std::vector<std::uint32_t> table(std::bit_ceil(polygons.vertices.size() * 3 / 2 + 1), no_vertex);
  std::vector<std::uint32_t> renamed;
  renamed.reserve(polygons.vertices.size());
  std::vector<Point3> distinct;
  for (const Point3 listed : polygons.vertices) {
    const Point3 position = listed + Point3{};  // Adding 0 turns −0 into 0.
    std::size_t slot = hash_of(position) & (table.size() - 1);
    while (table[slot] != no_vertex && distinct[table[slot]] != position)
      slot = (slot + 1) & (table.size() - 1);
    if (table[slot] == no_vertex) {
      table[slot] = static_cast<std::uint32_t>(distinct.size());
      distinct.push_back(position);
    }
    renamed.push_back(table[slot]);
  }
  for (std::uint32_t& corner : polygons.corners) corner = renamed[corner];
  return distinct;
}

struct FaceCounts {
  std::size_t cut = 0;
  std::size_t tangled = 0;
  std::size_t collapsed = 0;
};

FaceCounts triangulate(const std::filesystem::path& path, const Polygons& polygons, TriangleMesh& mesh) {
  FaceCounts counts;
  EarClipper clipper;
  std::vector<std::uint32_t> face;
  for (std::size_t i = 0; i < polygons.ends.size(); ++i) {
    if (i % 4096 == 0) throw_if_cancelled();
    face.clear();
    std::unique_copy(polygons.corners.begin() + (i == 0 ? 0 : polygons.ends[i - 1]),
                     polygons.corners.begin() + polygons.ends[i], std::back_inserter(face));
    if (face.size() > 1 && face.back() == face.front()) face.pop_back();
    if (face.size() < 3) {
      ++counts.collapsed;
    } else if (face.size() == 3) {
      mesh.triangles.push_back({face[0], face[1], face[2]});
    } else {
      const EarClipper::Outcome outcome = clipper.clip(face, mesh);
      if (outcome == EarClipper::Outcome::too_costly)
        refuse_mesh(path, formatted("face {} is a polygon of {} corners, which would take too long to "
                                    "cut up. Export the mesh as triangles",
                                    i + 1, face.size()));
      ++counts.cut;
      counts.tangled += outcome == EarClipper::Outcome::tangled ? 1 : 0;
    }
  }
  return counts;
}

/// Returns how many there were.
std::size_t drop_unused_vertices(TriangleMesh& mesh) {
  std::vector<std::uint32_t> renamed(mesh.vertices.size(), no_vertex);
  for (const auto& triangle : mesh.triangles) {
    for (const std::uint32_t corner : triangle) renamed[corner] = 0;
  }
  std::uint32_t kept = 0;
  for (std::size_t i = 0; i < renamed.size(); ++i) {
    if (renamed[i] == no_vertex) continue;
    mesh.vertices[kept] = mesh.vertices[i];
    renamed[i] = kept++;
  }
  mesh.vertices.resize(kept);
  for (auto& triangle : mesh.triangles) {
    for (std::uint32_t& corner : triangle) corner = renamed[corner];
  }
  return renamed.size() - kept;
}

Polygons read_polygons(const std::filesystem::path& path) {
  regular_file(path);  // A file that is missing or out of bounds is refused as such, whatever its name.
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".obj") return read_obj(path);
  if (extension == ".stl") return read_stl(path);
  if (extension == ".ply") return read_ply(path);
  if (extension == ".off") return read_off(path);
  refuse_mesh(path, "a mesh's name must end in .obj, .stl, .ply or .off");
}

MeshFile assemble(const std::filesystem::path& path, Polygons polygons) {
  if (polygons.ends.empty())
    refuse_mesh(path, polygons.vertices.empty()
                          ? "it has no vertices and no faces"
                          : formatted("it has {} but no faces. A cloud of points is not a mesh",
                                      counted(polygons.vertices.size(), "vertex", "vertices")));
  const std::size_t triangles =
      polygons.corners.size() - std::min(polygons.corners.size(), 2 * polygons.ends.size());
  require_room(path, polygons.vertices.size(), triangles);
  TriangleMesh mesh{weld(polygons), {}};
  const std::size_t welded = polygons.vertices.size() - mesh.vertices.size();
  mesh.triangles.reserve(triangles);
  const FaceCounts faces = triangulate(path, polygons, mesh);
  if (mesh.triangles.empty()) refuse_mesh(path, "none of its faces has three different corners");
  const std::size_t unused = drop_unused_vertices(mesh);

  std::string text = formatted("{} has {} on {} vertices.", path.filename().string(),
                               counted(mesh.triangles.size(), "triangle", "triangles"), mesh.vertices.size());
  const auto remark = [&text](std::size_t count, std::string_view one, std::string_view many) {
    if (count > 0) text += " " + counted(count, one, many);
  };
  remark(welded, "repeated vertex was welded.", "repeated vertices were welded.");
  remark(faces.cut, "polygon was cut into triangles.", "polygons were cut into triangles.");
  remark(faces.tangled, "polygon crosses itself or has no area.",
         "polygons cross themselves or have no area.");
  remark(faces.collapsed, "face without three different corners was dropped.",
         "faces without three different corners were dropped.");
  remark(unused, "unused vertex was dropped.", "unused vertices were dropped.");
  return {std::move(mesh), {.text = text + polygons.remarks}};
}

}  // namespace

void refuse_mesh(const std::filesystem::path& path, const std::string& cause) {
  throw InputError(formatted("cannot read {}: {}", path.string(), cause));
}

void require_room(const std::filesystem::path& path, std::size_t vertices, std::size_t triangles) {
  if (vertices > max_listed_vertices)
    refuse_mesh(path,
                formatted("it declares {} vertices, but the limit is {}", vertices, max_listed_vertices));
  if (triangles > max_triangles)
    refuse_mesh(path,
                formatted("it declares {} faces, but the limit is {} triangles", triangles, max_triangles));
  require_memory_for(path, 64 * static_cast<double>(vertices) + 28 * static_cast<double>(triangles));
}

std::string read_mesh_bytes(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::uintmax_t size = std::filesystem::file_size(regular_file(path), ignored);
  if (size > max_text_bytes)
    refuse_mesh(path, formatted("it is over the limit of {}B", si_text(static_cast<double>(max_text_bytes))));
  require_memory_for(path, 4 * static_cast<double>(size));
  return first_bytes(path, size);
}

bool is_usable(Point3 vertex) {
  return std::abs(vertex.x) <= max_coordinate && std::abs(vertex.y) <= max_coordinate &&
         std::abs(vertex.z) <= max_coordinate;
}

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  return formatted("{} {}", count, count == 1 ? one : many);
}

}  // namespace meshes

bool is_mesh_name(const std::filesystem::path& path) {
  return std::ranges::count(mesh_extensions, lower_case(path.extension().string())) > 0;
}

Values view_of_mesh_file(const std::filesystem::path& path) {
  return {{"view.up", lower_case(path.extension().string()) == ".obj" ? "y" : "z"},
          {"view.zoom", 1},
          {"view.centre", Value::pair(0.5, 0.5)},
          {"view.centre_z", 0.5}};
}

TriangleMesh welded(TriangleMesh mesh) {
  meshes::Polygons polygons{.vertices = std::move(mesh.vertices)};
  for (const auto& triangle : mesh.triangles) {
    polygons.corners.insert(polygons.corners.end(), triangle.begin(), triangle.end());
    polygons.end_face();
  }
  TriangleMesh joined{meshes::weld(polygons), {}};
  meshes::triangulate({}, polygons, joined);
  return joined;
}

MeshFile read_mesh(const std::filesystem::path& path) {
  return meshes::assemble(path, meshes::read_polygons(path));
}

}  // namespace warpglass
