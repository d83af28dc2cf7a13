// Each point, and each piece of a trail, is one instance of a quad.
#include "render/renderers/points_renderer.h"

#include <epoxy/gl.h>

#include <algorithm>
#include <cmath>

namespace warpglass {

gl::Shader& PointsRenderer::use_shader(const DrawCall& call, std::string_view fragment_file,
                                       const char* defines, float radius) {
  const Points& points = *call.drawable.as<Points>();
  gl::Shader& shader = shaders_.use("points.vert", fragment_file, call.common_defines() + defines);
  call.set_common(shader);
  call.set_vertex_transform(shader, points);
  shader.set("viewport", glm::vec2(call.projection.viewport()));
  shader.set("lit_count",
             static_cast<float>(std::floor(points.lit_fraction * static_cast<double>(points.count()))));
  shader.set("radius", radius);
  return shader;
}

void PointsRenderer::prepare(const DrawCall& call, Size pixels) {
  constexpr auto per_instance = gl::VertexBuffer::Rate::per_instance;
  const Points& points = *call.drawable.as<Points>();
  const PictureStyle& style = call.style;
  if (light_.size() != pixels) light_ = gl::Texture(pixels, gl::Format::half_rgba);
  const gl::Texture palette = palette_texture(*style.colours.map);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, light_.id(), 0);
  glViewport(0, 0, pixels.x, pixels.y);
  glDisable(GL_DEPTH_TEST);
  gl::clear({});
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);

  if (const auto count = static_cast<float>(points.count()); count > 0) {
    // A crowd's points are small and faint, so that it gives about as much light whatever its number.
    const float radius = style.line_scale * std::max(9 / std::pow(count, 0.25F), 0.85F);
    const auto span =
        static_cast<float>(std::min(call.projection.viewport().x, call.projection.viewport().y));
    gl::Shader& shader = use_shader(call, "points.frag", "", radius);
    shader.set("palette", palette);
    shader.set("strength", static_cast<float>(style.glow) *
                               std::min(0.016F * span * span / (count * radius * radius), 2.5F));
    glBindVertexArray(point_array_.id());
    call.cache.buffer_of(*points.info, "vertices", points.vertices).feed(0, floats_per_vertex, per_instance);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(points.count()));
  }
  if (points.trails && points.trails->size() > 0) {
    const auto vertices = static_cast<int>(points.trails->size() / floats_per_vertex);
    const float trails = static_cast<float>(vertices) / static_cast<float>(points.trail_length);
    gl::Shader& shader = use_shader(call, "points.frag", "#define TRAILS\n",
                                    style.line_scale * std::max(2.2F / std::pow(trails, 0.25F), 0.6F));
    shader.set("palette", palette);
    shader.set("strength", static_cast<float>(style.glow) * std::min(3.5F / std::sqrt(trails), 1.0F));
    shader.set("trail_length", static_cast<float>(points.trail_length));
    glBindVertexArray(trail_array_.id());
    const gl::VertexBuffer& buffer = call.cache.buffer_of(*points.info, "trails", points.trails);
    buffer.feed(0, floats_per_vertex, per_instance);
    buffer.feed(1, floats_per_vertex, per_instance, 1);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, vertices - 1);
  }
  glDisable(GL_BLEND);
  light_.forget_mipmaps();
  light_.make_mipmaps();
}

void PointsRenderer::draw(const PictureStyle& style) {
  gl::Shader& shader = shaders_.use("cover.vert", "exposure.frag");
  shader.set("light", light_);
  // Light cannot be added to a white background, so in the light theme the sky is dark all the same.
  shader.set("background",
             lightness(style.background) < 0.5F ? style.background : glm::vec3(0.05F, 0.06F, 0.08F));
  shader.set("line_scale", style.line_scale);
  glBindVertexArray(no_vertices_.id());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

std::optional<std::size_t> PointsRenderer::pick(const DrawCall& call, glm::dvec2 pixel) {
  const Points& points = *call.drawable.as<Points>();
  if (points.count() == 0) return std::nullopt;
  const gl::KeepTarget keep;
  picked_.begin({});
  // The viewport is shifted so that the one pixel of the canvas is the one that was asked about.
  const glm::ivec2 size(call.projection.viewport());
  glViewport(-static_cast<int>(pixel.x), static_cast<int>(pixel.y) + 1 - size.y, size.x, size.y);
  glDisable(GL_BLEND);
  glEnable(GL_DEPTH_TEST);
  use_shader(call, "pick_point.frag", "", 3 * call.style.line_scale);
  glBindVertexArray(point_array_.id());
  call.cache.buffer_of(*points.info, "vertices", points.vertices)
      .feed(0, floats_per_vertex, gl::VertexBuffer::Rate::per_instance);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(points.count()));
  glDisable(GL_DEPTH_TEST);
  if (!picked_.depth_at(0, 0)) return std::nullopt;
  std::uint32_t number = 0;
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &number);
  return number - 1;
}

}  // namespace warpglass
