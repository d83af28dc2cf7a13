// Owners of OpenGL objects. All need the context that made them to be current, until they are destroyed.
#pragma once

#include <cstdint>
#include <glm/fwd.hpp>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compute/base/geometry.h"

namespace warpglass::gl {

enum class Kind : std::uint8_t { texture, framebuffer, renderbuffer, buffer, vertex_array, program };

class Object {
 public:
  explicit Object(Kind kind);
  Object(Object&& other) noexcept : kind_(other.kind_), id_(std::exchange(other.id_, 0)) {}
  Object& operator=(Object&& other) noexcept;
  ~Object();

  [[nodiscard]] unsigned id() const { return id_; }

 private:
  Kind kind_;
  unsigned id_ = 0;
};

enum class Format : std::uint8_t { float_value, half_rgba, byte_rgba };

/// Filtered linearly, and clamped at its edges.
class Texture {
 public:
  Texture(Size size, Format format, const void* pixels = nullptr);
  /// A 3D texture, in the format float_value.
  Texture(Size size, int layers);

  [[nodiscard]] unsigned id() const { return object_.id(); }
  [[nodiscard]] Size size() const { return size_; }

  /// Zero unless it is 3D.
  [[nodiscard]] int layers() const { return layers_; }
  [[nodiscard]] unsigned target() const;

  /// Replaces every texel. The format must be float_value or byte_rgba.
  void upload(std::span<const std::byte> values);
  /// Reads back what upload() takes.
  [[nodiscard]] std::vector<std::byte> download() const;
  /// The format must be byte_rgba.
  [[nodiscard]] Texture copy() const;
  /// Reads the texture back. The format must be float_value.
  [[nodiscard]] std::vector<float> values() const;

  /// Makes the smaller copies with which a texture larger than the screen is filtered.
  void make_mipmaps();
  /// After level 0 has changed: sample only that, until the mipmaps are made again.
  void forget_mipmaps();

 private:
  Object object_{Kind::texture};
  Size size_;
  Format format_ = Format::float_value;
  int layers_ = 0;
  bool has_mipmaps_ = false;
};

/// Vertices, or the indices of triangles.
class VertexBuffer {
 public:
  enum class Rate : std::uint8_t { per_vertex, per_instance };

  explicit VertexBuffer(std::size_t bytes);

  [[nodiscard]] unsigned id() const { return object_.id(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  void upload(std::span<const std::byte> bytes);
  [[nodiscard]] std::vector<std::byte> download() const;
  /// Makes it the source of an attribute of the bound vertex array, from element `first` on.
  void feed(unsigned attribute, int floats, Rate rate, std::size_t first = 0) const;

 private:
  Object object_{Kind::buffer};
  std::size_t bytes_;
};

class Shader {
 public:
  /// The files are those of shaders/. `defines` and common.glsl go in front of each.
  Shader(std::string_view vertex_file, std::string_view fragment_file, std::string_view defines = {},
         std::string_view geometry_file = {});

  void use();
  void set(const char* name, float value) const;
  void set(const char* name, glm::vec2 value) const;
  void set(const char* name, glm::vec3 value) const;
  void set(const char* name, glm::vec4 value) const;
  void set(const char* name, const glm::mat4& value) const;
  /// Takes the next texture unit since use().
  void set(const char* name, const Texture& texture);

 private:
  [[nodiscard]] int location(const char* name) const;

  Object program_{Kind::program};
  int next_unit_ = 0;
};

/// Compiles each variant of a renderer's shaders when it is first used.
class ShaderCache {
 public:
  Shader& use(std::string_view vertex_file, std::string_view fragment_file, const std::string& defines = {},
              std::string_view geometry_file = {});

 private:
  std::map<std::string, Shader> shaders_;
};

/// Puts back the framebuffer and viewport that were in use when it was made.
class KeepTarget {
 public:
  KeepTarget();
  KeepTarget(const KeepTarget&) = delete;
  KeepTarget& operator=(const KeepTarget&) = delete;
  ~KeepTarget();

 private:
  int framebuffer_ = 0;
  int viewport_[4]{};
};

/// Clears the current framebuffer's colour and depth.
void clear(glm::vec3 colour);

/// Waits until all that has been asked for is drawn.
void finish();

struct Driver {
  std::string renderer;
  std::string version;
  bool is_software = false;
  int max_texture_side = 0;
  int max_volume_side = 0;  ///< The limit of 3D textures, which is usually far lower.
  int max_canvas_side = 0;

  [[nodiscard]] std::string description() const;
};

/// Describes the current context. Throws RunError if it is older than OpenGL 4.1.
Driver driver();

/// Throws RunError, with the cause, if OpenGL has run out of memory or reported any other error.
void check(std::string_view action);

}  // namespace warpglass::gl
