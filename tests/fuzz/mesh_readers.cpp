// The four mesh readers as functions of bytes, and good inputs for each.
#include <algorithm>
#include <fstream>

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/io/meshes/mesh_file.h"
#include "tests/fuzz/readers.h"

namespace warpglass::fuzz {
namespace {

void read_mesh_as(const std::string& bytes, const std::filesystem::path& path) {
  std::ofstream(path, std::ios::binary) << bytes;
  const TriangleMesh mesh = read_mesh(path).mesh;
  std::vector<bool> is_used(mesh.vertices.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    if (a == b || b == c || c == a) throw std::logic_error("a triangle repeats a vertex");
    is_used.at(a) = is_used.at(b) = is_used.at(c) = true;
  }
  if (is_used.empty() || std::ranges::count(is_used, false) > 0) throw std::logic_error("a vertex is unused");
  // A copy comes back the same only if the vertices are finite and distinct.
  const std::filesystem::path again =
      path.parent_path() / (bytes.size() % 2 == 0 ? "again.obj" : "again.ply");
  try {
    write_mesh(again, mesh);
    const TriangleMesh copy = read_mesh(again).mesh;
    if (copy.vertices != mesh.vertices || copy.triangles != mesh.triangles)
      throw std::logic_error("a mesh's copy differs");
  } catch (const InputError& error) {
    throw std::logic_error(std::string("a mesh's copy is refused: ") + error.what());
  }
}

std::string written_tetrahedron(const std::filesystem::path& path) {
  write_mesh(path,
             {{{0, 0, 0}, {1, 0, 0}, {0, 1.5, 0}, {0, 0, -2}}, {{0, 1, 2}, {0, 3, 1}, {1, 3, 2}, {0, 2, 3}}});
  return first_bytes(path, 1000);
}

}  // namespace

void read_obj(const std::string& bytes, const std::filesystem::path& folder) {
  read_mesh_as(bytes, folder / "a.obj");
}
void read_stl(const std::string& bytes, const std::filesystem::path& folder) {
  read_mesh_as(bytes, folder / "a.stl");
}
void read_ply(const std::string& bytes, const std::filesystem::path& folder) {
  read_mesh_as(bytes, folder / "a.ply");
}
void read_off(const std::string& bytes, const std::filesystem::path& folder) {
  read_mesh_as(bytes, folder / "a.off");
}

std::vector<std::string> obj_samples(const std::filesystem::path& folder) {
  return {
      written_tetrahedron(folder / "sample.obj"),
      "# An arrow\r\nmtllib a.mtl\no arrow\nv 0 0 0 1 0 0\nv 2 1 0\nv 4 0 0.1\nv 3 2 0\nv 2 4e0 0\nv -0 0 0\n"
      "vn 0 0 1\nf 1//1 2//1 3/1/1 \\\n 4 5\nl 1 2\nf -1 -2 -3 -4\n"};
}

std::vector<std::string> stl_samples(const std::filesystem::path& folder) {
  const std::string solid =
      "solid a b\nfacet normal 0 0 1\n outer loop\n  vertex 0 0 0\n  vertex 1.0e+00 0 0\n  vertex 0 1 -2\n"
      " endloop\nendfacet\nendsolid a b\n";
  return {written_tetrahedron(folder / "sample.stl"), solid, solid + solid};
}

std::vector<std::string> ply_samples(const std::filesystem::path& folder) {
  return {written_tetrahedron(folder / "sample.ply"),
          "ply\nformat ascii 1.0\ncomment a\nelement vertex 4\nproperty float x\nproperty float y\n"
          "property double z\nproperty uchar red\nelement face 1\nproperty list uchar int vertex_index\n"
          "property list uchar float texcoord\nelement tristrips 1\nproperty list int int vertex_indices\n"
          "end_header\n0 0 0 9\n1 0 0 9\n1 1 0.5 9\n0 1 0 9\n4 0 1 2 3 2 0.5 0.5\n8 0 3 1 2 -1 0 1 2\n"};
}

std::vector<std::string> off_samples(const std::filesystem::path& /*folder*/) {
  return {"OFF\n5 2 0\n0 0 0\n2 1 0\n4 0 0\n3 2 1e-1\n2 4 0\n5 0 1 2 3 4\n3 0 4 2\n",
          "COFF 3 1 3 # counts\n\n0 0 0 9 9 9 255\n1 0 0 9 9 9 255\n0 1 0 9 9 9 255\n3 0 1 2 0.5 0.5 0.5\n"};
}

}  // namespace warpglass::fuzz
