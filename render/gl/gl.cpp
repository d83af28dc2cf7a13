// The OpenGL calls behind the classes of gl.h, and the assembly of a shader from its files.
#include "render/gl/gl.h"

#include <epoxy/gl.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <glm/gtc/type_ptr.hpp>

#include "compute/base/embedded.h"
#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"

namespace warpglass {
EmbeddedFiles shader_sources();
}

namespace warpglass::gl {
namespace {

/// A file of shaders/ with its #include lines filled in, since GLSL has none of its own.
std::string shader_text(std::string_view file) {
  constexpr std::string_view mark = "#include \"";
  std::string text;
  for (const std::string_view line : split_lines(embedded(shader_sources(), file))) {
    text += line.starts_with(mark) ? shader_text(line.substr(mark.size(), line.size() - mark.size() - 1))
                                   : std::string(line) + '\n';
  }
  return text;
}

void attach(GLuint program, GLenum stage, std::string_view file, std::string_view defines) {
  const std::string text = formatted("#version 410 core\n{}\n{}\n#line 1\n{}", defines,
                                     shader_text("common.glsl"), shader_text(file));
  const char* source = text.c_str();
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  std::array<char, 4096> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  glAttachShader(program, shader);
  glDeleteShader(shader);
  if (compiled == 0) throw RunError(formatted("OpenGL could not compile {}: {}", file, log.data()));
}

std::string cause_of(GLenum error) {
  switch (error) {
    case GL_OUT_OF_MEMORY: return "out of memory. Choose a smaller size";
    case GL_INVALID_VALUE: return "a size or a count is beyond the driver's limits (GL_INVALID_VALUE)";
    case GL_INVALID_FRAMEBUFFER_OPERATION:
      return "the driver cannot draw into a picture of that size or format "
             "(GL_INVALID_FRAMEBUFFER_OPERATION)";
    case GL_INVALID_ENUM: return "the driver lacks a format or a feature (GL_INVALID_ENUM)";
    case GL_INVALID_OPERATION: return "the driver refused a call (GL_INVALID_OPERATION)";
    case GL_CONTEXT_LOST: return "the graphics card was reset (GL_CONTEXT_LOST). Start the program again";
    default: return formatted("the driver gave an error that OpenGL 4.1 does not define ({:#x})", error);
  }
}

}  // namespace

Object::Object(Kind kind) : kind_(kind) {
  switch (kind) {
    case Kind::texture: glGenTextures(1, &id_); break;
    case Kind::framebuffer: glGenFramebuffers(1, &id_); break;
    case Kind::renderbuffer: glGenRenderbuffers(1, &id_); break;
    case Kind::buffer: glGenBuffers(1, &id_); break;
    case Kind::vertex_array: glGenVertexArrays(1, &id_); break;
    case Kind::program: id_ = glCreateProgram(); break;
  }
}

Object& Object::operator=(Object&& other) noexcept {
  std::swap(kind_, other.kind_);
  std::swap(id_, other.id_);
  return *this;
}

Object::~Object() {
  if (id_ == 0) return;
  switch (kind_) {
    case Kind::texture: glDeleteTextures(1, &id_); break;
    case Kind::framebuffer: glDeleteFramebuffers(1, &id_); break;
    case Kind::renderbuffer: glDeleteRenderbuffers(1, &id_); break;
    case Kind::buffer: glDeleteBuffers(1, &id_); break;
    case Kind::vertex_array: glDeleteVertexArrays(1, &id_); break;
    case Kind::program: glDeleteProgram(id_); break;
  }
}

Texture::Texture(Size size, Format format, const void* pixels) : size_(size), format_(format) {
  constexpr std::array<GLint, 3> stored{GL_R32F, GL_RGBA16F, GL_RGBA8};
  glBindTexture(GL_TEXTURE_2D, id());
  glTexImage2D(GL_TEXTURE_2D, 0, stored.at(static_cast<std::size_t>(format)), size.x, size.y, 0,
               format == Format::float_value ? GL_RED : GL_RGBA,
               format == Format::byte_rgba ? GL_UNSIGNED_BYTE : GL_FLOAT, pixels);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

Texture::Texture(Size size, int layers) : size_(size), layers_(layers) {
  glBindTexture(GL_TEXTURE_3D, id());
  glTexImage3D(GL_TEXTURE_3D, 0, GL_R32F, size.x, size.y, layers, 0, GL_RED, GL_FLOAT, nullptr);
  glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
    glTexParameteri(GL_TEXTURE_3D, axis, GL_CLAMP_TO_EDGE);
  check(formatted("making a texture of {} × {} × {}", size.x, size.y, layers));
}

unsigned Texture::target() const { return layers_ > 0 ? GL_TEXTURE_3D : GL_TEXTURE_2D; }

void Texture::upload(std::span<const std::byte> values) {
  glBindTexture(target(), id());
  if (layers_ > 0) {
    glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, size_.x, size_.y, layers_, GL_RED, GL_FLOAT, values.data());
  } else if (format_ == Format::byte_rgba) {
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size_.x, size_.y, GL_RGBA, GL_UNSIGNED_BYTE, values.data());
  } else {
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size_.x, size_.y, GL_RED, GL_FLOAT, values.data());
  }
}

Texture Texture::copy() const {
  const KeepTarget keep;
  const Object source(Kind::framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, source.id());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, id(), 0);
  Texture made(size_, Format::byte_rgba);
  glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, size_.x, size_.y);
  return made;
}

std::vector<float> Texture::values() const {
  const std::vector<std::byte> bytes = download();
  std::vector<float> values(bytes.size() / sizeof(float));
  std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

std::vector<std::byte> Texture::download() const {
  std::vector<std::byte> bytes(size_.count() * std::max(layers_, 1) * sizeof(float));
  const bool is_colour = format_ == Format::byte_rgba;
  glBindTexture(target(), id());
  glGetTexImage(target(), 0, is_colour ? GL_RGBA : GL_RED, is_colour ? GL_UNSIGNED_BYTE : GL_FLOAT,
                bytes.data());
  return bytes;
}

void Texture::make_mipmaps() {
  if (layers_ > 0 || std::exchange(has_mipmaps_, true)) return;
  glBindTexture(GL_TEXTURE_2D, id());
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

void Texture::forget_mipmaps() {
  if (!std::exchange(has_mipmaps_, false)) return;
  glBindTexture(GL_TEXTURE_2D, id());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

VertexBuffer::VertexBuffer(std::size_t bytes) : bytes_(bytes) {
  glBindBuffer(GL_ARRAY_BUFFER, id());
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, GL_DYNAMIC_DRAW);
  check("making a buffer");
}

void VertexBuffer::upload(std::span<const std::byte> bytes) {
  glBindBuffer(GL_ARRAY_BUFFER, id());
  glBufferSubData(GL_ARRAY_BUFFER, 0, std::ssize(bytes), bytes.data());
}

std::vector<std::byte> VertexBuffer::download() const {
  std::vector<std::byte> bytes(bytes_);
  glBindBuffer(GL_ARRAY_BUFFER, id());
  glGetBufferSubData(GL_ARRAY_BUFFER, 0, std::ssize(bytes), bytes.data());
  return bytes;
}

void VertexBuffer::feed(unsigned attribute, int floats, Rate rate, std::size_t first) const {
  glBindBuffer(GL_ARRAY_BUFFER, id());
  glEnableVertexAttribArray(attribute);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
  const auto* offset = reinterpret_cast<void*>(first * floats * sizeof(float));
  glVertexAttribPointer(attribute, floats, GL_FLOAT, GL_FALSE, 0, offset);
  glVertexAttribDivisor(attribute, rate == Rate::per_instance ? 1 : 0);
}

Shader& ShaderCache::use(std::string_view vertex_file, std::string_view fragment_file,
                         const std::string& defines, std::string_view geometry_file) {
  Shader& shader = shaders_
                       .try_emplace(std::string(fragment_file) + defines, vertex_file, fragment_file, defines,
                                    geometry_file)
                       .first->second;
  shader.use();
  return shader;
}

Shader::Shader(std::string_view vertex_file, std::string_view fragment_file, std::string_view defines,
               std::string_view geometry_file) {
  attach(program_.id(), GL_VERTEX_SHADER, vertex_file, defines);
  if (!geometry_file.empty()) attach(program_.id(), GL_GEOMETRY_SHADER, geometry_file, defines);
  attach(program_.id(), GL_FRAGMENT_SHADER, fragment_file, defines);
  glLinkProgram(program_.id());
  GLint linked = 0;
  glGetProgramiv(program_.id(), GL_LINK_STATUS, &linked);
  if (linked != 0) return;
  std::array<char, 4096> log{};
  glGetProgramInfoLog(program_.id(), log.size(), nullptr, log.data());
  throw RunError(formatted("OpenGL could not link {}: {}", fragment_file, log.data()));
}

void Shader::use() {
  glUseProgram(program_.id());
  next_unit_ = 0;
}

int Shader::location(const char* name) const { return glGetUniformLocation(program_.id(), name); }
void Shader::set(const char* name, float value) const { glUniform1f(location(name), value); }
void Shader::set(const char* name, glm::vec2 value) const {
  glUniform2fv(location(name), 1, glm::value_ptr(value));
}
void Shader::set(const char* name, glm::vec3 value) const {
  glUniform3fv(location(name), 1, glm::value_ptr(value));
}
void Shader::set(const char* name, glm::vec4 value) const {
  glUniform4fv(location(name), 1, glm::value_ptr(value));
}
void Shader::set(const char* name, const glm::mat4& value) const {
  glUniformMatrix4fv(location(name), 1, GL_FALSE, glm::value_ptr(value));
}

void Shader::set(const char* name, const Texture& texture) {
  // Unit 0 is left free for making and changing textures.
  glActiveTexture(GL_TEXTURE0 + ++next_unit_);
  glBindTexture(texture.target(), texture.id());
  glUniform1i(location(name), next_unit_);
  glActiveTexture(GL_TEXTURE0);
}

KeepTarget::KeepTarget() {
  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer_);
  glGetIntegerv(GL_VIEWPORT, viewport_);
}

KeepTarget::~KeepTarget() {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glViewport(viewport_[0], viewport_[1], viewport_[2], viewport_[3]);
}

void finish() { glFinish(); }

void clear(glm::vec3 colour) {
  glDisable(GL_SCISSOR_TEST);
  glDepthMask(GL_TRUE);
  glClearColor(colour.r, colour.g, colour.b, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

std::string Driver::description() const {
  return formatted("{}, {}{}", renderer, version, is_software ? "; drawn in software, so slowly" : "");
}

Driver driver() {
  const auto text = [](GLenum name) -> std::string {
    const GLubyte* value = glGetString(name);
    return value != nullptr ? reinterpret_cast<const char*>(value) : "unknown";
  };
  Driver found{text(GL_RENDERER), text(GL_VERSION)};
  if (!epoxy_is_desktop_gl() || epoxy_gl_version() < 41) {
    throw RunError(formatted("OpenGL 4.1 is needed, but {} offers {}. Update the graphics driver",
                             found.renderer, found.version));
  }
  found.is_software = found.renderer.starts_with("llvmpipe") || found.renderer.starts_with("softpipe");
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &found.max_texture_side);
  glGetIntegerv(GL_MAX_3D_TEXTURE_SIZE, &found.max_volume_side);
  GLint renderbuffer_side = 0;
  std::array<GLint, 2> viewport{};
  glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &renderbuffer_side);
  glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport.data());
  found.max_canvas_side = std::min({found.max_texture_side, renderbuffer_side, viewport[0], viewport[1]});
  return found;
}

void check(std::string_view action) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  // A driver may hold one error of each kind. Those that are left would be blamed on the next action.
  constexpr int error_kinds = 8;
  for (int kind = 0; kind < error_kinds; ++kind) glGetError();
  throw RunError(formatted("OpenGL failed in {}: {}", action, cause_of(error)));
}

}  // namespace warpglass::gl
