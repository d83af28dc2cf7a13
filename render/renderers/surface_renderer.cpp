// A first pass works out the relief. A second draws a grid of triangles over it, and a third the four sides.
#include "render/renderers/surface_renderer.h"

#include <epoxy/gl.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_precision.hpp>

namespace warpglass {
namespace {

/// About how many pixels the field's sides take on the screen.
glm::dvec2 pixels_across(const Projection& projection) {
  const auto length = [&](glm::dvec3 from, glm::dvec3 to) {
    return glm::distance(projection.pixel_of(from), projection.pixel_of(to));
  };
  return {length({0, 0.5, 0.5}, {1, 0.5, 0.5}), length({0.5, 0, 0.5}, {0.5, 1, 0.5})};
}

/// The field's size, cut down to `detail` cells for each pixel that it covers. It goes in coarse steps, so
/// that a moving camera seldom changes it.
Size sized_for_screen(Size cells, const Projection& projection, double detail, int max_side) {
  const glm::dvec2 sides(projection.box_size());
  const glm::dvec2 pixels_per_unit = pixels_across(projection) / sides;
  const glm::ivec2 wanted(glm::ceil(sides * std::max(pixels_per_unit.x, pixels_per_unit.y) * detail / 64.0) *
                          64.0);
  return {std::min({cells.x, wanted.x, max_side}), std::min({cells.y, wanted.y, max_side})};
}

}  // namespace

SurfaceRenderer::SurfaceRenderer(bool is_software)
    : max_mesh_side_(is_software ? 160 : 1024), max_relief_side_(is_software ? 400 : 2048) {}

SurfaceRenderer::Shading SurfaceRenderer::shading(const DrawCall& call) const {
  return {call.style.mode == ViewMode::surface ? "relief.frag" : "", "surface.frag", "skirt.frag"};
}

void SurfaceRenderer::set_uniforms(gl::Shader& shader, const DrawCall& call, Filtering filtering) {
  bind_field(shader, "colour_field", call, *call.drawable.layers()->colour, filtering.for_screen);
}

void SurfaceRenderer::bind_field(gl::Shader& shader, const char* name, const DrawCall& call,
                                 const Field& field, bool is_filtered) {
  gl::Texture& texture = call.cache.texture_of(field);
  if (is_filtered) texture.make_mipmaps();
  shader.set(name, texture);
}

gl::Shader& SurfaceRenderer::use_shader(const DrawCall& call, std::string_view vertex_file,
                                        std::string_view fragment_file) {
  const FieldLayers& layers = *call.drawable.layers();
  const Shading look = shading(call);
  std::string defines = call.common_defines() + look.defines;
  if (layers.lifted_by_colour()) defines += "#define LIFTED_BY_COLOUR\n";
  if (call.style.mode == ViewMode::surface) defines += "#define RAISED\n";
  if (layers.colour->legend.is_pixelated) defines += "#define PIXELATED\n";
  if (call.style.contours > 0) defines += "#define CONTOURS\n";
  gl::Shader& shader = shaders_.use(vertex_file, fragment_file, defines);

  // The relief is made from one whole mipmap level: between two, every fetch would cost double.
  const Size cells = layers.height->size;
  const double reduction = std::max(1.0 * cells.x / relief().size().x, 1.0 * cells.y / relief().size().y);
  const double level = look.relief.empty() ? 0 : std::floor(std::log2(reduction) + 0.3);
  const glm::dvec2 shown = pixels_across(call.projection);
  call.set_common(shader);
  shader.set("height_scale", as_scale(layers.height_range(call.style.colours)));
  shader.set("level", static_cast<float>(level));
  set_uniforms(shader, call, {level > 0, layers.colour->size.x > shown.x || layers.colour->size.y > shown.y});
  bind_field(shader, "height_field", call, *layers.height, level > 0);
  return shader;
}

const gl::Texture& SurfaceRenderer::palette(const ColourMap& map) {
  if (const auto found = palettes_.find(&map); found != palettes_.end()) return found->second;
  std::vector<glm::u8vec4> pixels;
  pixels.reserve(map.colours.size());
  for (const glm::vec3 colour : map.colours) pixels.emplace_back(colour * 255.0F + 0.5F, 255);
  return palettes_
      .try_emplace(&map, Size{static_cast<int>(pixels.size()), 1}, gl::Format::byte_rgba, pixels.data())
      .first->second;
}

void SurfaceRenderer::prepare(const DrawCall& call) {
  const std::string_view relief_shader = shading(call).relief;
  if (relief_shader.empty()) return;
  const Size size =
      sized_for_screen(call.drawable.layers()->height->size, call.projection, 1, max_relief_side_);
  constexpr std::array<GLenum, 2> outputs{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (reliefs_.at(i).size() != size) reliefs_.at(i) = gl::Texture(size, gl::Format::half_rgba);
    glFramebufferTexture2D(GL_FRAMEBUFFER, outputs.at(i), GL_TEXTURE_2D, reliefs_.at(i).id(), 0);
  }
  use_shader(call, "cover.vert", relief_shader).set("texel", 1.0F / glm::vec2(size.x, size.y));
  glDrawBuffers(outputs.size(), outputs.data());
  glViewport(0, 0, size.x, size.y);
  glDisable(GL_BLEND);
  glDisable(GL_SCISSOR_TEST);
  glBindVertexArray(vertices_.id());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void SurfaceRenderer::draw(const DrawCall& call) {
  const FieldLayers& layers = *call.drawable.layers();
  const bool raised = call.style.mode == ViewMode::surface;
  const Size quads =
      raised ? sized_for_screen(layers.height->size, call.projection, 0.25, max_mesh_side_) : Size{1, 1};
  const Rectangle extent = layers.height->extent;
  const Point corner = layers.colour->extent.fraction_of({extent.x.low, extent.y.low});
  const Point opposite = layers.colour->extent.fraction_of({extent.x.high, extent.y.high});
  const auto use = [&](std::string_view vertex_file, std::string_view fragment_file) -> gl::Shader& {
    gl::Shader& shader = use_shader(call, vertex_file, fragment_file);
    shader.set("eye", glm::vec3(call.projection.eye()));
    shader.set("palette", palette(*call.style.colours.map));
    shader.set("ground_relief", relief());
    shader.set("colour_window", glm::vec4(corner.x, corner.y, opposite.x - corner.x, opposite.y - corner.y));
    shader.set("quads", glm::vec2(quads.x, quads.y));
    shader.set("background", call.style.background);
    return shader;
  };

  glEnable(GL_DEPTH_TEST);
  glDisable(GL_BLEND);
  use("surface.vert", shading(call).top).set("contours", static_cast<float>(call.style.contours));
  draw_grid(quads);
  if (raised) {
    use("skirt.vert", shading(call).skirt).set("base", static_cast<float>(call.projection.base()));
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * (std::max(quads.x, quads.y) + 1), 4);
  }
  glDisable(GL_DEPTH_TEST);
}

/// There are only indices: a vertex works out its position from its number.
void SurfaceRenderer::draw_grid(Size quads) {
  glBindVertexArray(vertices_.id());
  if (quads != std::exchange(mesh_, quads)) {
    std::vector<GLuint> indices;
    indices.reserve(6 * quads.count());
    const GLuint up = quads.x + 1;
    for (int y = 0; y < quads.y; ++y) {
      for (GLuint i = y * up; i < y * up + quads.x; ++i)
        indices.insert(indices.end(), {i, i + 1, i + up, i + up, i + 1, i + up + 1});
    }
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.id());
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(indices.size() * sizeof(GLuint)),
                 indices.data(), GL_STATIC_DRAW);
  }
  glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(6 * quads.count()), GL_UNSIGNED_INT, nullptr);
}

}  // namespace warpglass
