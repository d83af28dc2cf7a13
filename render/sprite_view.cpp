#include "render/sprite_view.h"

#include <epoxy/gl.h>

#include <array>
#include <cmath>
#include <glm/geometric.hpp>

#include "compute/data/sprites.h"

namespace warpglass {
namespace {

gl::Texture palette_of(const ColourMap& map) {
  std::array<glm::vec4, 256> pixels{};
  for (std::size_t i = 0; i < pixels.size(); ++i)
    pixels.at(i) = {map.at(static_cast<double>(i) / (pixels.size() - 1)), 1};
  return {{pixels.size(), 1}, gl::Format::half_rgba, pixels.data()};
}

}  // namespace

void SpriteView::prepare(FieldTextures& textures, const Field& field, const PictureStyle& style,
                         const Projection& projection, Size pixels) {
  const Sprites& sprites = *field.sprites;
  if (light_.size() != pixels) light_ = gl::Texture(pixels, gl::Format::half_rgba);
  const gl::Texture& numbers = textures.texture_of(sprites.numbers);
  const gl::Texture palette = palette_of(*style.colours.map);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, light_.id(), 0);
  glViewport(0, 0, pixels.x, pixels.y);
  glDisable(GL_SCISSOR_TEST);
  glDisable(GL_DEPTH_TEST);
  gl::clear({});
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  glBindVertexArray(vertices_.id());

  // A crowd's points are small and faint, so that it gives about as much light whatever its number.
  const auto count = static_cast<float>(sprites.count);
  const float radius = style.line_scale * std::max(9 / std::pow(count, 0.25F), 0.85F);
  const auto span = static_cast<float>(std::min(projection.viewport().x, projection.viewport().y));
  const float strength =
      static_cast<float>(style.glow) * std::min(0.016F * span * span / (count * radius * radius), 2.5F);
  const Interval range = style.colours.logarithmic
                             ? Interval{std::log(style.colours.range.low), std::log(style.colours.range.high)}
                             : style.colours.range;
  const auto use = [&](gl::Shader& program, float size, float light) {
    program.use();
    program.set("numbers", numbers);
    program.set("palette", palette);
    program.set("colour_scale", glm::vec2(range.low, 1 / range.width()));
    program.set("is_logarithmic", style.colours.logarithmic ? 1.0F : 0.0F);
    program.set("place_to_clip", glm::mat4(projection.place_to_clip()));
    program.set("viewport", glm::vec2(projection.viewport()));
    program.set("is_flat", style.mode == ViewMode::flat ? 1.0F : 0.0F);
    program.set("counts", glm::vec4(sprites.count, sprites.lit, sprites.trails, sprites.trail_length));
    program.set("radius", size);
    program.set("strength", light);
  };
  use(points_, radius, strength);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, sprites.count);
  if (sprites.trails > 0 && sprites.trail_length > 0) {
    const auto trails = static_cast<float>(sprites.trails);
    use(trails_, style.line_scale * std::max(2.2F / std::pow(trails, 0.25F), 0.6F),
        static_cast<float>(style.glow) * std::min(3.5F / std::sqrt(trails), 1.0F));
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, sprites.trails * sprites.trail_length);
  }
  glDisable(GL_BLEND);
  light_.forget_mipmaps();
  light_.make_mipmaps();
}

void SpriteView::draw(const PictureStyle& style) {
  exposure_.use();
  exposure_.set("light", light_);
  // Light cannot be added to paper.
  exposure_.set("background",
                lightness(style.background) < 0.5F ? style.background : glm::vec3(0.05F, 0.06F, 0.08F));
  exposure_.set("line_scale", style.line_scale);
  glBindVertexArray(vertices_.id());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace warpglass
