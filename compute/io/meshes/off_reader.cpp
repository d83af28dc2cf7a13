// Reads Geomview's Object File Format: counts, then a line for each vertex, then a line for each face.
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/meshes/mesh_text.h"
#include "compute/io/meshes/polygons.h"

namespace warpglass::meshes {
namespace {

/// Reads the keyword, which is optional, and returns the first count. ModelNet's files join the two.
std::string_view read_off_keyword(MeshText& text) {
  if (!text.next_line()) text.refuse("the file is empty");
  const std::string_view first = text.word();
  const std::size_t start = lower_case(first).find("off");
  if (start == std::string::npos) return first;
  // These letters announce texture coordinates, colours and normals, which follow each position.
  if (first.find_first_not_of("STCN") < start)
    text.refuse(excerpt(first) + " is not a kind of OFF that has three dimensions");
  if (first.size() > start + 3) return first.substr(start + 3);
  if (!text.has_word()) text.next_line();
  const std::string_view next = text.word();
  if (is_keyword(next, "binary")) text.refuse("binary OFF is not supported. Save it as text");
  return next;
}

}  // namespace

Polygons read_off(const std::filesystem::path& path) {
  const std::string whole = read_text(path);
  MeshText text(path, whole);
  const std::string_view first_count = read_off_keyword(text);
  const std::int64_t vertices = text.integer_in(first_count, "the number of vertices");
  if (vertices < 0) text.refuse_word(first_count, "the number of vertices");
  const std::size_t faces = text.count("the number of faces");
  require_room(path, vertices, faces);

  Polygons polygons;
  for (std::int64_t i = 0; i < vertices; ++i) {
    if (!text.next_line())
      text.refuse(formatted("the file is cut off, after {} of its {} vertices", i, vertices));
    polygons.vertices.push_back(text.point());
  }
  for (std::size_t i = 0; i < faces; ++i) {
    if (!text.next_line()) text.refuse(formatted("the file is cut off, after {} of its {} faces", i, faces));
    for (std::size_t left = text.count("the number of a face's corners"); left > 0; --left) {
      const std::int64_t index = text.integer("a vertex index");
      if (index < 0 || index >= vertices)
        text.refuse(
            formatted("a face names vertex {}, but the file has {}, counted from 0", index, vertices));
      polygons.corners.push_back(static_cast<std::uint32_t>(index));
    }
    polygons.end_face();  // A colour may follow.
  }
  if (text.next_line())
    text.refuse(
        formatted("the file goes on after the {} vertices and {} faces that it declares", vertices, faces));
  return polygons;
}

}  // namespace warpglass::meshes
