// Reads binary and ASCII STL. The stored normals are ignored: the order of the corners says which side is
// out.
#include <array>
#include <cstring>

#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/io/meshes/mesh_text.h"
#include "compute/io/meshes/polygons.h"

namespace warpglass::meshes {
namespace {

constexpr std::size_t stl_header_bytes = 84;
constexpr std::size_t stl_triangle_bytes = 50;

void add_stl_corner(Polygons& polygons, Point3 vertex) {
  polygons.corners.push_back(static_cast<std::uint32_t>(polygons.vertices.size()));
  polygons.vertices.push_back(vertex);
}

Polygons read_binary_stl(const std::filesystem::path& path, std::size_t count) {
  require_room(path, 3 * count, count);
  const std::string bytes = read_mesh_bytes(path);
  if (bytes.size() < stl_header_bytes + count * stl_triangle_bytes)
    refuse_mesh(path, "it changed while it was being read");
  Polygons polygons;
  polygons.vertices.reserve(3 * count);
  polygons.corners.reserve(3 * count);
  for (std::size_t i = 0; i < count; ++i) {
    std::array<std::array<float, 3>, 4> stored{};  // The normal comes first.
    std::memcpy(stored.data(), &bytes[stl_header_bytes + i * stl_triangle_bytes], sizeof stored);
    for (const auto& [x, y, z] : std::span(stored).subspan(1)) {
      if (!is_usable({x, y, z}))
        refuse_mesh(path, formatted("triangle {} has a corner at ({}, {}, {}), which is not within ±{}",
                                    i + 1, x, y, z, max_coordinate));
      add_stl_corner(polygons, {x, y, z});
    }
    polygons.end_face();
  }
  return polygons;
}

/// Goes to the next line, and takes its first word.
std::string_view next_stl_keyword(MeshText& text) {
  if (!text.next_line()) text.refuse("the file is cut off before its endsolid");
  return text.word();
}

void read_stl_facet(MeshText& text, Polygons& polygons) {
  std::string_view keyword = next_stl_keyword(text);
  if (!is_keyword(keyword, "outer")) text.refuse_word(keyword, "outer loop");
  for (keyword = next_stl_keyword(text); is_keyword(keyword, "vertex"); keyword = next_stl_keyword(text)) {
    add_stl_corner(polygons, text.point());
    if (text.has_word()) text.refuse_word(text.word(), "only three coordinates");
  }
  if (polygons.open_corners() < 3) text.refuse_word(keyword, "vertex");
  if (!is_keyword(keyword, "endloop")) text.refuse_word(keyword, "endloop");
  keyword = next_stl_keyword(text);
  if (!is_keyword(keyword, "endfacet")) text.refuse_word(keyword, "endfacet");
  polygons.end_face();
}

Polygons read_ascii_stl(const std::filesystem::path& path) {
  const std::string whole = read_text(path);
  MeshText text(path, whole);
  Polygons polygons;
  while (text.next_line()) {
    std::string_view keyword = text.word();
    if (!is_keyword(keyword.substr(0, 5), "solid")) text.refuse_word(keyword, "solid");
    for (keyword = next_stl_keyword(text); !is_keyword(keyword.substr(0, 8), "endsolid");
         keyword = next_stl_keyword(text)) {
      if (is_keyword(keyword, "end") && is_keyword(text.word(), "solid")) break;
      if (is_keyword(keyword, "color")) continue;
      if (!is_keyword(keyword, "facet")) text.refuse_word(keyword, "facet or endsolid");
      read_stl_facet(text, polygons);
    }
  }
  return polygons;
}

/// A binary file may begin with "solid" too, but it has zero bytes. So has UTF-16, which begins otherwise.
bool begins_as_text(std::string_view start) {
  using namespace std::string_view_literals;
  return start.find('\0') == std::string_view::npos || start.starts_with("\xFF\xFE") ||
         start.starts_with("\xFE\xFF") || start.substr(0, 6).find("s\0o\0l"sv) != std::string_view::npos;
}

}  // namespace

Polygons read_stl(const std::filesystem::path& path) {
  const std::string start = first_bytes(path, 512);
  std::error_code ignored;
  const std::size_t size = std::filesystem::file_size(regular_file(path), ignored);
  if (start.size() < stl_header_bytes) {
    if (begins_as_text(start)) return read_ascii_stl(path);
    refuse_mesh(path, "it is cut off within its header");
  }
  std::uint32_t promised = 0;
  std::memcpy(&promised, &start[stl_header_bytes - sizeof promised], sizeof promised);
  const std::size_t held = (size - stl_header_bytes) / stl_triangle_bytes;
  const std::size_t spare_bytes = (size - stl_header_bytes) % stl_triangle_bytes;
  if (held == promised && spare_bytes == 0) return read_binary_stl(path, held);
  if (begins_as_text(start)) return read_ascii_stl(path);
  // A program that streams its triangles may leave the count at 0.
  if (promised == 0 && spare_bytes == 0) return read_binary_stl(path, held);
  if (held < promised)
    refuse_mesh(path, formatted("it is cut off, after {} of its {} triangles", held, promised));
  // Padding is harmless. Other spare bytes may have been put in anywhere, by a transfer as text.
  const std::size_t end = stl_header_bytes + promised * stl_triangle_bytes;
  if (read_mesh_bytes(path).find_first_not_of(std::string_view("\0\r\n \x1A", 5), end) != std::string::npos)
    refuse_mesh(path, formatted("it has {} more bytes than its {} triangles take", size - end, promised));
  return read_binary_stl(path, promised);
}

}  // namespace warpglass::meshes
