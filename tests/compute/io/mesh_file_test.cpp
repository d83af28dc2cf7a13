// Reading and writing meshes: the four formats, their faults, polygons, and exact copies.
#include "compute/io/meshes/mesh_file.h"

#include <algorithm>
#include <map>
#include <numbers>

#include "compute/base/format.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

double mesh_area(const TriangleMesh& mesh) {
  double area = 0;
  for (const auto& [a, b, c] : mesh.triangles)
    area += length(cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a])) / 2;
  return area;
}

void check_is_prism(const TriangleMesh& mesh) {
  CHECK(mesh.vertices.size() == 12);
  CHECK(mesh.triangles.size() == 20);
  CHECK(std::abs(mesh_area(mesh) - 13) < 1e-12);
  double volume = 0;
  std::map<std::pair<unsigned, unsigned>, int> sides;
  for (const auto& [a, b, c] : mesh.triangles) {
    volume += dot(mesh.vertices[a], cross(mesh.vertices[b], mesh.vertices[c])) / 6;
    for (const auto& side : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) ++sides[side];
  }
  CHECK(std::abs(volume - 2) < 1e-10);
  for (const auto& [side, count] : sides) CHECK((count == 1 && sides.contains({side.second, side.first})));
  for (const Point3 corner : {Point3{10, -18, 5}, Point3{13, -20, 5.5}})
    CHECK(std::ranges::count(mesh.vertices, corner) == 1);
}

/// An OBJ file of one polygon, in a tilted plane that keeps its area.
std::string polygon_obj(const std::vector<Point>& outline) {
  std::string text;
  std::string face = "f";
  for (std::size_t i = 0; i < outline.size(); ++i) {
    text += formatted("v {} {} {}\n", 0.6 * outline[i].x, outline[i].y, 7 - 0.8 * outline[i].x);
    face += formatted(" {}", i + 1);
  }
  return text + face + "\n";
}

/// Every other corner lies at `inner_radius`, and the rest at 1.
std::vector<Point> star_outline(int corners, double inner_radius) {
  std::vector<Point> outline;
  for (int i = 0; i < corners; ++i) {
    const double angle = 2 * std::numbers::pi * i / corners;
    const double radius = i % 2 == 0 ? 1 : inner_radius;
    outline.push_back({radius * std::cos(angle), radius * std::sin(angle)});
  }
  return outline;
}

const std::string three_vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
const std::string ply_properties =
    "property float x\nproperty float y\nproperty float z\nelement face 1\n"
    "property list uchar int vertex_indices\nend_header\n";

}  // namespace

TEST_CASE("Mesh files of every kind give the same prism, or are refused") {
  const std::map<std::string, std::string> causes{{"refuse_truncated.stl", "after 13 of its 20 triangles"},
                                                  {"refuse_index_out_of_range.obj", "names vertex 13"},
                                                  {"refuse_points_only.ply", "no faces"}};
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(shared_file("inputs/meshes"))) {
    INFO(entry.path());
    ++files;
    if (const auto cause = causes.find(entry.path().filename()); cause != causes.end()) {
      CHECK_MENTIONS(refusal([&] { read_mesh(entry.path()); }), cause->second);
    } else {
      check_is_prism(read_mesh(entry.path()).mesh);
    }
  }
  CHECK(files >= 22);
}

TEST_CASE("Mesh files with a fault are refused, with the line and the cause") {
  const Scratch scratch;
  const std::string ascii_ply = "ply\nformat ascii 1.0\nelement vertex 3\n" + ply_properties;
  const std::string binary_ply = "ply\nformat binary_little_endian 1.0\nelement vertex ";
  const std::vector<std::array<std::string, 3>> cases{
      {"a.obj", "v 0 0 0\nv 1,5 0 0\n", "line 2: '1,5' has a comma"},
      {"a.obj", "\n# a\nv 0 nan 0\n", "line 3: the coordinate 'nan'"},
      {"a.obj", three_vertices + "f 1 2", "line 4: expected a vertex index, but the file is cut off"},
      {"a.obj", three_vertices + "f 0 1 2\n", "counts from 1"},
      {"a.obj", three_vertices + "f -1 -2 -4\n", "only 3 come before"},
      {"a.obj", three_vertices + "f 1 2 4294967299\n", "names vertex 4294967299"},
      {"a.obj", "v0 0 0\n" + three_vertices + "f 1 2 3\n", "line 1: 'v0' is not a statement"},
      {"a.obj", three_vertices + "f 1 2 2\n", "three different corners"},
      {"a.obj", "", "no vertices"},
      {"a.stl", "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 inf\n", "line 4: the coordinate"},
      {"a.stl", "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\n", "cut off"},
      {"a.stl", std::string(80, '\0') + "\xFF\xFF\xFF\xFF", "after 0 of its 4294967295"},
      {"a.ply", ascii_ply + "0 0 0\n1 0 0\n0 1 0\n3 0 1 3\n", "line 13: a face names vertex 3"},
      {"a.ply", ascii_ply + "0 0 0 0\n", "line 10: expected no more values"},
      {"a.ply", binary_ply + "9000000000\n" + ply_properties, "the limit is 150000000"},
      {"a.ply", binary_ply + "3\n" + ply_properties + std::string(20, '\0'), "2 of 3: the file is cut off"},
      {"a.off", "OFF\n3 9000000000 0\n", "the limit is 50000000"},
      {"a.off", "OFF\n3 2 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n", "after 1 of its 2 faces"},
      {"a.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n3 2 1 0\n", "line 7: the file goes on"},
      {"a.off", "4OFF\n", "three dimensions"},
      {"a.step", "", "must end in .obj"}};
  for (const auto& fault : cases)
    CHECK_MENTIONS(refusal([&] { read_mesh(scratch.write(fault[0], fault[1])); }), fault[2]);
}

TEST_CASE("Mesh files may have a byte-order mark, CRLF or UTF-16") {
  const Scratch scratch;
  const std::map<std::string, std::string> texts{
      {"A.OBJ", three_vertices + "f 1 2 3\n"},
      {"a.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"},
      {"a.ply",
       "ply\nformat ascii 1.0\nelement vertex 3\n" + ply_properties + "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"},
      {"a.stl",
       "solid\nfacet normal nan nan nan\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"
       "endloop\nendfacet\nendsolid\n"}};
  for (const auto& [name, text] : texts) {
    std::string windows = "\xEF\xBB\xBF";
    std::string wide = "\xFF\xFE";
    for (const char letter : text) {
      windows += letter == '\n' ? "\r\n" : std::string{letter};
      wide += {letter, '\0'};
    }
    for (const std::string& bytes : {text, windows, wide})
      CHECK(mesh_area(read_mesh(scratch.write(name, bytes)).mesh) == 0.5);
  }
}

TEST_CASE("Mesh reports say what was welded and dropped") {
  const Scratch scratch;
  const std::string text = three_vertices + "v -0 0 0\nv 1 1 0\nv 9 9 9\nf 4 2 5 3\nf 1 4 2\nl 1 2\n";
  CHECK(
      read_mesh(scratch.write("a.obj", text)).report.text ==
      "a.obj has 2 triangles on 4 vertices. 1 repeated vertex was welded. 1 polygon was cut into triangles. "
      "1 face without three different corners was dropped. 1 unused vertex was dropped. "
      "Left out: 1 point, line or free-form shape.");
  CHECK_MENTIONS(read_mesh(scratch.write("a.obj", polygon_obj({{0, 0}, {3, 2}, {3, 0}, {0, 1}}))).report.text,
                 "crosses itself");
}

TEST_CASE("Mesh polygons are cut into triangles that cover them once") {
  const Scratch scratch;
  const auto check_cover = [&scratch](const std::vector<Point>& outline, double area) {
    const TriangleMesh mesh = read_mesh(scratch.write("a.obj", polygon_obj(outline))).mesh;
    CHECK(mesh.triangles.size() == outline.size() - 2);
    CHECK(std::abs(mesh_area(mesh) - area) < 1e-9);
    return mesh;
  };
  // Corners in line must stay, since a neighbour uses them, and must not become slivers.
  std::vector<Point> notched{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 1}, {3, 2},
                             {2, 2}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}};
  for (std::size_t turn = 0; turn < notched.size(); ++turn) {
    std::ranges::rotate(notched, notched.begin() + 1);
    const TriangleMesh mesh = check_cover(notched, 5);
    for (const auto& triangle : mesh.triangles) CHECK(mesh_area({mesh.vertices, {triangle}}) > 0.49);
  }
  check_cover({{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}, 8);
  check_cover({{0, 0}, {9, 1}, {0, 2}, {8, 1}}, 1);
  check_cover(star_outline(2000, 0.5), 500 * std::sin(std::numbers::pi / 1000));
  check_cover(star_outline(100'000, 1), 50'000 * std::sin(std::numbers::pi / 50'000));
  CHECK_MENTIONS(refusal([&] { read_mesh(scratch.write("a.obj", polygon_obj(star_outline(100'000, 0.5)))); }),
                 "a polygon of 100000 corners");
}

TEST_CASE("Mesh copies are exact in OBJ and PLY, and STL is refused where floats would ruin it") {
  const Scratch scratch;
  TriangleMesh mesh{{{0, 0, 0}, {1, 0, 0}, {0, 1.5, 0}, {0, 0, -2}},
                    {{0, 1, 2}, {0, 3, 1}, {1, 3, 2}, {0, 2, 3}}};
  const auto check_copy = [&](const std::string& name) {
    write_mesh(scratch.path(name), mesh);
    const TriangleMesh copy = read_mesh(scratch.path(name)).mesh;
    CHECK(copy.vertices == mesh.vertices);
    CHECK(copy.triangles == mesh.triangles);
  };
  for (const char* name : {"a.obj", "a.PLY", "a.stl"}) check_copy(name);
  for (Point3& vertex : mesh.vertices) vertex = (1.0 / 3) * vertex + Point3{6e5, 7e6, 0};
  for (const char* name : {"a.obj", "a.ply"}) check_copy(name);
  CHECK_MENTIONS(refusal([&] { write_mesh(scratch.path("far.stl"), mesh); }), "STL holds only floats");
  CHECK(!std::filesystem::exists(scratch.path("far.stl")));
  CHECK_MENTIONS(refusal([&] { write_mesh(scratch.path("a.off"), mesh); }), ".obj, .stl or .ply");
}

}  // namespace warpglass::test
