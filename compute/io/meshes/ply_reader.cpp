// Reads Stanford's PLY, as text or in either byte order. Elements and properties that do not give the shape
// are skipped by their declared types.
#include <algorithm>
#include <array>
#include <bit>

#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/meshes/mesh_text.h"
#include "compute/io/meshes/polygons.h"

namespace warpglass::meshes {
namespace {

constexpr std::size_t max_ply_header_bytes = 1'000'000;

struct PlyType {
  enum class Kind : std::uint8_t { signed_integer, unsigned_integer, real };
  std::string_view name;
  std::string_view sized_name;
  std::size_t bytes = 0;
  Kind kind = Kind::real;
};

constexpr std::array<PlyType, 10> ply_types{{{"char", "int8", 1, PlyType::Kind::signed_integer},
                                             {"uchar", "uint8", 1, PlyType::Kind::unsigned_integer},
                                             {"short", "int16", 2, PlyType::Kind::signed_integer},
                                             {"ushort", "uint16", 2, PlyType::Kind::unsigned_integer},
                                             {"int", "int32", 4, PlyType::Kind::signed_integer},
                                             {"uint", "uint32", 4, PlyType::Kind::unsigned_integer},
                                             {"long", "int64", 8, PlyType::Kind::signed_integer},
                                             {"ulong", "uint64", 8, PlyType::Kind::unsigned_integer},
                                             {"float", "float32", 4},
                                             {"double", "float64", 8}}};

struct PlyProperty {
  enum class Role : std::uint8_t { x, y, z, face, strip, skipped };
  Role role = Role::skipped;
  const PlyType* type = nullptr;
  const PlyType* length_type = nullptr;  ///< Null unless it is a list.
};

struct PlyElement {
  std::string name;
  std::size_t count = 0;
  std::vector<PlyProperty> properties;
};

struct PlyHeader {
  std::string format;
  std::vector<PlyElement> elements;
  std::size_t vertices = 0;
};

const PlyType* ply_type(const MeshText& text, std::string_view name) {
  for (const PlyType& type : ply_types) {
    if (is_keyword(name, type.name) || is_keyword(name, type.sized_name)) return &type;
  }
  text.refuse_word(name, "a type such as float or int");
}

PlyProperty read_ply_property(MeshText& text, const std::string& element) {
  PlyProperty property;
  std::string_view type = text.word();
  if (is_keyword(type, "list")) {
    property.length_type = ply_type(text, text.word());
    type = text.word();
  }
  property.type = ply_type(text, type);
  const std::string name = lower_case(text.word());
  if (property.length_type == nullptr) {
    if (element == "vertex" && (name == "x" || name == "y" || name == "z"))
      property.role = static_cast<PlyProperty::Role>(name[0] - 'x');
  } else if (name == "vertex_indices" || name == "vertex_index") {
    if (element == "face") property.role = PlyProperty::Role::face;
    if (element == "tristrips") property.role = PlyProperty::Role::strip;
  }
  return property;
}

void check_ply_elements(const std::filesystem::path& path, PlyHeader& header) {
  std::size_t faces = 0;
  for (const PlyElement& element : header.elements) {
    const auto has_one = [&element](PlyProperty::Role role) {
      return std::ranges::count(element.properties, role, &PlyProperty::role) == 1;
    };
    if (element.name == "vertex") {
      if (header.vertices > 0) refuse_mesh(path, "its header declares vertices twice");
      if (!has_one(PlyProperty::Role::x) || !has_one(PlyProperty::Role::y) || !has_one(PlyProperty::Role::z))
        refuse_mesh(path, "its vertices must have the properties x, y and z, once each");
      header.vertices = element.count;
    } else if (element.name == "face" && element.count > 0) {
      if (!has_one(PlyProperty::Role::face)) refuse_mesh(path, "its faces must have one list vertex_indices");
      faces = std::max(faces, element.count);
    }
  }
  require_room(path, header.vertices, faces);
}

PlyHeader read_ply_header(const std::filesystem::path& path, MeshText& text) {
  if (!text.next_line() || !is_keyword(text.word(), "ply"))
    refuse_mesh(path, "it does not begin with \"ply\"");
  PlyHeader header;
  for (;;) {
    if (!text.next_line()) text.refuse("the file is cut off before its end_header");
    const std::string_view keyword = text.word();
    if (is_keyword(keyword, "end_header")) break;
    if (is_keyword(keyword, "format")) {
      header.format = lower_case(text.word());
    } else if (is_keyword(keyword, "element")) {
      header.elements.push_back({lower_case(text.word()), text.count("the number of elements"), {}});
    } else if (is_keyword(keyword, "property") && !header.elements.empty()) {
      header.elements.back().properties.push_back(read_ply_property(text, header.elements.back().name));
    } else if (!header.elements.empty() && !is_keyword(keyword, "comment") &&
               !is_keyword(keyword, "obj_info")) {
      // Before the first element it is harmless, and some programs sign their name there.
      text.refuse_word(keyword, "element, property, comment or end_header");
    }
  }
  check_ply_elements(path, header);
  return header;
}

/// The values of a text file, which has a line for each element.
struct PlyWords {
  MeshText& text;

  void begin(const PlyElement& element, std::size_t index) {
    if (!text.next_line())
      refuse(formatted("the file is cut off, after {} of its {} elements {}", index, element.count,
                       excerpt(element.name)));
  }
  void end() {
    if (text.has_word()) text.refuse_word(text.word(), "no more values than the header declares");
  }
  double coordinate(const PlyType& /*type*/) { return text.coordinate(); }
  double integer(const PlyType& /*type*/) { return static_cast<double>(text.integer("a whole number")); }
  void skip(const PlyType& /*type*/) {
    if (text.word().empty()) text.refuse_word({}, "another value");
  }
  void finish() {
    if (text.next_line()) refuse("the file goes on after all that its header declares");
  }
  [[noreturn]] void refuse(const std::string& cause) const { text.refuse(cause); }
};

/// The values of a binary file.
struct PlyBytes {
  std::filesystem::path path;
  std::string_view bytes;
  bool is_big_endian = false;
  const PlyElement* element = nullptr;
  std::size_t index = 0;

  void begin(const PlyElement& next, std::size_t next_index) {
    element = &next;
    index = next_index;
  }
  void end() {}
  double coordinate(const PlyType& type) {
    const double value = number(type);
    if (!is_usable({value, 0, 0}))
      refuse(formatted("the coordinate {} is not within ±{}", value, max_coordinate));
    return value;
  }
  double integer(const PlyType& type) {
    const double value = number(type);
    if (value != std::floor(value)) refuse(formatted("{} is not a whole number", value));
    return value;
  }
  void skip(const PlyType& type) {
    if (bytes.size() < type.bytes) refuse("the file is cut off");
    bytes.remove_prefix(type.bytes);
  }
  double number(const PlyType& type) {
    const std::string_view stored = bytes;
    skip(type);
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < type.bytes; ++i)
      bits = bits << 8U | static_cast<unsigned char>(stored[is_big_endian ? i : type.bytes - 1 - i]);
    if (type.kind == PlyType::Kind::unsigned_integer) return static_cast<double>(bits);
    if (type.kind == PlyType::Kind::real)
      return type.bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                             : std::bit_cast<double>(bits);
    const std::size_t unused = 64 - 8 * type.bytes;
    return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
  }
  void finish() const {
    if (bytes.find_first_not_of(std::string_view("\0\r\n \x1A", 5)) != std::string_view::npos)
      refuse_mesh(path, formatted("it has {} more bytes than its header declares", bytes.size()));
  }
  [[noreturn]] void refuse(const std::string& cause) const {
    refuse_mesh(path, formatted("{} {} of {}: {}", excerpt(element->name), index + 1, element->count, cause));
  }
};

template <class Source>
void read_ply_list(Source& source, const PlyProperty& property, std::size_t vertices, Polygons& polygons) {
  const double length = source.integer(*property.length_type);
  if (length < 0 || length > max_text_bytes) source.refuse(formatted("a list cannot have {} values", length));
  std::array<std::uint32_t, 2> last{};
  std::size_t in_strip = 0;
  for (auto left = static_cast<std::size_t>(length); left > 0; --left) {
    if (property.role == PlyProperty::Role::skipped) {
      source.skip(*property.type);
      continue;
    }
    const double named = source.integer(*property.type);
    if (property.role == PlyProperty::Role::strip && named == -1) {
      in_strip = 0;
      continue;
    }
    if (named < 0 || named >= static_cast<double>(vertices))
      source.refuse(
          formatted("a face names vertex {}, but the file has {}, counted from 0", named, vertices));
    const auto index = static_cast<std::uint32_t>(named);
    if (property.role == PlyProperty::Role::face) {
      polygons.corners.push_back(index);
      continue;
    }
    // Each corner of a strip replaces the older of the last two, which keeps the triangles' orientation.
    if (in_strip >= 2) {
      polygons.corners.insert(polygons.corners.end(), {last[0], last[1], index});
      polygons.end_face();
    }
    last[in_strip++ % 2] = index;
  }
  if (property.role == PlyProperty::Role::face) polygons.end_face();
}

template <class Source>
Polygons read_ply_body(const PlyHeader& header, Source source) {
  Polygons polygons;
  for (const PlyElement& element : header.elements) {
    const bool is_vertex = element.name == "vertex";
    for (std::size_t i = 0; i < element.count && !element.properties.empty(); ++i) {
      source.begin(element, i);
      std::array<double, 3> position{};
      for (const PlyProperty& property : element.properties) {
        if (property.length_type != nullptr) {
          read_ply_list(source, property, header.vertices, polygons);
        } else if (property.role == PlyProperty::Role::skipped) {
          source.skip(*property.type);
        } else {
          position.at(static_cast<std::size_t>(property.role)) = source.coordinate(*property.type);
        }
      }
      source.end();
      if (is_vertex) polygons.vertices.push_back({position[0], position[1], position[2]});
    }
  }
  source.finish();
  return polygons;
}

}  // namespace

Polygons read_ply(const std::filesystem::path& path) {
  std::string start = first_bytes(path, max_ply_header_bytes);
  const std::size_t last_line = std::min(start.find("\nend_header"), start.find("\rend_header"));
  const std::size_t format = std::min(start.find("binary_little_endian"), start.find("binary_big_endian"));
  if (format >= last_line || start.find("format ascii") < format) {
    const std::string whole = read_text(path);
    MeshText text(path, whole);
    const PlyHeader header = read_ply_header(path, text);
    if (header.format != "ascii")
      refuse_mesh(path, "its format must be ascii or binary, but it is " + excerpt(header.format));
    return read_ply_body(header, PlyWords{text});
  }
  if (last_line == std::string::npos) refuse_mesh(path, "it has no end_header in its first megabyte");

  // The data may begin with any byte, so the header's last line is taken to end as the one before it does.
  const std::size_t line_end = start.find(start[last_line], last_line + 1);
  if (line_end == std::string::npos) refuse_mesh(path, "it is cut off at its end_header");
  start.resize(line_end + 1);
  if (start.back() == '\r') std::ranges::replace(start, '\r', '\n');
  MeshText text(path, start);
  const PlyHeader header = read_ply_header(path, text);
  const bool is_big_endian = header.format == "binary_big_endian";
  if (!is_big_endian && header.format != "binary_little_endian")
    refuse_mesh(path, "its format must be ascii or binary, but it is " + excerpt(header.format));
  const std::string bytes = read_mesh_bytes(path);
  return read_ply_body(
      header,
      PlyBytes{path, std::string_view(bytes).substr(std::min(start.size(), bytes.size())), is_big_endian});
}

}  // namespace warpglass::meshes
