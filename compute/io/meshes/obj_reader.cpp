// Reads the vertices and faces of a Wavefront OBJ file. Materials, normals and texture coordinates are
// skipped, so no other file is opened.
#include <algorithm>
#include <array>

#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/meshes/mesh_text.h"
#include "compute/io/meshes/polygons.h"

namespace warpglass::meshes {
namespace {

/// Statements that do not change the shape of the faces.
constexpr std::array obj_attributes{
    "vn",     "vt",     "vp",   "s",        "g",        "o",          "usemtl", "mtllib",
    "usemap", "maplib", "mg",   "lod",      "deg",      "bmat",       "step",   "cstype",
    "parm",   "trim",   "hole", "scrv",     "sp",       "end",        "con",    "ctech",
    "stech",  "bevel",  "vc",   "c_interp", "d_interp", "shadow_obj", "curv2",  "trace_obj"};
constexpr std::array obj_other_shapes{"p", "l", "curv", "surf"};

bool is_among(std::string_view word, std::span<const char* const> keywords) {
  return std::ranges::any_of(keywords, [word](const char* keyword) { return is_keyword(word, keyword); });
}

/// A face may name vertices that come after it, so the highest index is checked at the end.
struct HighestIndex {
  std::int64_t index = 0;
  std::size_t line = 0;
};

void read_obj_face(MeshText& text, Polygons& polygons, HighestIndex& highest) {
  const std::int64_t listed = std::ssize(polygons.vertices);
  // Blender used to write a loose edge as a face of two corners. As the last line, it is a cut.
  while (text.has_word() || polygons.open_corners() < (text.bytes_left() > 1 ? 2 : 3)) {
    const std::string_view corner = text.word();
    const std::int64_t index = text.integer_in(
        corner.starts_with('/') ? corner : corner.substr(0, corner.find('/')), "a vertex index");
    if (index == 0) text.refuse("a face names vertex 0, but OBJ counts from 1");
    if (index < -listed)
      text.refuse(formatted("a face names vertex {}, but only {} come before it", index, listed));
    if (index > highest.index) highest = {index, text.line()};
    polygons.corners.push_back(static_cast<std::uint32_t>(index < 0 ? listed + index : index - 1));
  }
  polygons.end_face();
}

}  // namespace

Polygons read_obj(const std::filesystem::path& path) {
  const std::string whole = read_text(path);
  MeshText text(path, whole);
  Polygons polygons;
  HighestIndex highest;
  std::size_t other_shapes = 0;
  while (text.next_line()) {
    const std::string_view keyword = text.word();
    if (is_keyword(keyword, "v")) {
      polygons.vertices.push_back(text.point());  // A weight or a colour may follow.
    } else if (is_keyword(keyword, "f") || is_keyword(keyword, "fo")) {
      read_obj_face(text, polygons, highest);
    } else if (is_among(keyword, obj_other_shapes)) {
      ++other_shapes;
    } else if (!is_among(keyword, obj_attributes)) {
      // It might be a damaged vertex, and skipping one would shift every later index.
      text.refuse(excerpt(keyword) + " is not a statement of OBJ. A comment must begin with #");
    }
    if (is_keyword(keyword, "mtllib")) continue;  // A Windows path may end in a backslash.
    while (text.has_word()) text.word();
  }
  if (highest.index > std::ssize(polygons.vertices))
    refuse_mesh(path, formatted("line {}: a face names vertex {}, but the file has {}", highest.line,
                                highest.index, counted(polygons.vertices.size(), "vertex", "vertices")));
  if (other_shapes > 0 && polygons.ends.empty())
    refuse_mesh(path, "it has points, lines or free-form surfaces, but no faces. Export it as polygons");
  if (other_shapes > 0)
    polygons.remarks += formatted(" Left out: {}.", counted(other_shapes, "point, line or free-form shape",
                                                            "points, lines or free-form shapes"));
  // OBJ has no counts and no end mark, so this is the only sign of a cut.
  if (!whole.ends_with('\n'))
    polygons.remarks += " Its last line has no line end, so it may have been cut off.";
  return polygons;
}

}  // namespace warpglass::meshes
