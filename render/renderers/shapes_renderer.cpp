// Cuts each stroke into pieces, and draws each piece as one instance of a quad.
#include "render/renderers/shapes_renderer.h"

#include <epoxy/gl.h>

#include <algorithm>
#include <cstddef>
#include <glm/geometric.hpp>

namespace warpglass {
namespace {

struct Piece {
  glm::vec4 ends;
  glm::vec4 colour_and_radius;
  glm::vec4 heights;  ///< The z of its two ends. A draped piece ignores them.
};

glm::vec4 look_of(const Shapes::Stroke& stroke, const PictureStyle& style) {
  const bool dot = stroke.is_dot();
  switch (stroke.tone) {
    case Shapes::Tone::accent: return {style.accent, dot ? 4.5F : 1.3F};
    case Shapes::Tone::faint: return {1.0F, 0.86F, 0.7F, dot ? 1.5F : 0.4F};
    case Shapes::Tone::fine: return {1, 1, 1, 0.45F};
    case Shapes::Tone::guide: return {1.0F, 0.45F, 0.72F, dot ? 3.6F : 0.6F};
    case Shapes::Tone::blue: return {0.35F, 0.68F, 1.0F, dot ? 3.6F : 0.6F};
    case Shapes::Tone::green: return {0.36F, 0.88F, 0.56F, dot ? 3.6F : 0.6F};
    case Shapes::Tone::plain: break;
  }
  return {1, 1, 1, dot ? 2.4F : 0.8F};
}

}  // namespace

ShapesRenderer::ShapesRenderer() {
  glBindVertexArray(vertices_.id());
  glBindBuffer(GL_ARRAY_BUFFER, pieces_.id());
  for (const GLuint attribute : {0, 1, 2}) {
    glEnableVertexAttribArray(attribute);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
    const auto* offset = reinterpret_cast<void*>(attribute * sizeof(glm::vec4));
    glVertexAttribPointer(attribute, 4, GL_FLOAT, GL_FALSE, sizeof(Piece), offset);
    glVertexAttribDivisor(attribute, 1);
  }
}

void ShapesRenderer::draw(const DrawCall& call, const Shapes& shapes, const gl::Texture* relief) {
  const PictureStyle& style = call.style;
  const Projection& projection = call.projection;
  const Rectangle extent = call.drawable.extent;
  const Interval z = call.drawable.z;
  const bool draped = style.mode == ViewMode::surface && relief != nullptr;
  const bool in_space = style.mode == ViewMode::surface && !z.empty();
  const auto position_of = [&](Point point) {
    return glm::vec2(extent.fraction_of(point).x, extent.fraction_of(point).y);
  };
  std::vector<Piece> pieces;
  for (const Shapes::Stroke& stroke : shapes.strokes) {
    const glm::vec2 from = position_of(stroke.from);
    const glm::vec2 to = position_of(stroke.to);
    const float length = glm::distance(from, to);
    const glm::vec4 heights = in_space
                                  ? glm::vec4(z.fraction_of(stroke.from_z), z.fraction_of(stroke.to_z), 0, 0)
                                  : glm::vec4(0.5F);
    if (!(length < 4)) continue;
    // Short pieces follow the hills, where one long one would tunnel through them.
    const int count = draped ? 1 + static_cast<int>(length * 100) : 1;
    const glm::vec2 step = (to - from) / static_cast<float>(count);
    for (int i = 0; i < count; ++i) {
      const glm::vec2 start = from + static_cast<float>(i) * step;
      pieces.push_back({{start, start + step}, look_of(stroke, style), heights});
    }
  }
  if (pieces.empty()) return;

  glBindVertexArray(vertices_.id());
  glBindBuffer(GL_ARRAY_BUFFER, pieces_.id());
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(pieces.size() * sizeof(Piece)), pieces.data(),
               GL_STREAM_DRAW);
  shader_.use();
  shader_.set("box_to_clip", glm::mat4(projection.box_to_clip()));
  shader_.set("viewport", glm::vec2(projection.viewport()));
  if (draped) shader_.set("ground_relief", *relief);
  shader_.set("draped", draped ? 1.0F : 0.0F);
  shader_.set("line_scale", style.line_scale);
  const bool is_on_mesh = in_space && call.drawable.as<Mesh>() != nullptr;
  // A mesh may reach out of its box, and so may its marks.
  shader_.set("clipped", is_on_mesh ? 0.0F : 1.0F);
  if (draped || is_on_mesh) glEnable(GL_DEPTH_TEST);
  glDepthMask(GL_FALSE);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  const auto draw_pieces = [&](float rim, float opacity) {
    shader_.set("rim", rim);
    shader_.set("opacity", opacity);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(pieces.size()));
  };
  if (is_on_mesh) {
    // What the mesh hides still shows through, faintly.
    glDepthFunc(GL_GEQUAL);
    draw_pieces(0, 0.3F);
    glDepthFunc(GL_LESS);
  }
  // All the dark rims go first, so that none cuts across its neighbour.
  for (const float rim : {1.0F, 0.0F}) draw_pieces(rim, 1);
  glDepthMask(GL_TRUE);
  glDisable(GL_DEPTH_TEST);
}

}  // namespace warpglass
