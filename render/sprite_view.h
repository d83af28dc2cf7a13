#pragma once

#include "render/field_textures.h"
#include "render/picture_style.h"

namespace warpglass {

/// Draws a field's sprites as glowing points with trails. Their light adds up, in floats, and is then exposed
/// as on film: a crowd goes white gradually, and never clips.
class SpriteView {
 public:
  /// Gathers the light, in a target of its own.
  void prepare(FieldTextures& textures, const Field& field, const PictureStyle& style,
               const Projection& projection, Size pixels);
  /// Into the current target.
  void draw(const PictureStyle& style);

 private:
  gl::Shader points_{"sprite.vert", "sprite.frag"};
  gl::Shader trails_{"sprite.vert", "sprite.frag", "#define TRAILS\n"};
  gl::Shader exposure_{"cover.vert", "exposure.frag"};
  gl::Texture light_{{1, 1}, gl::Format::half_rgba};
  gl::Object framebuffer_{gl::Kind::framebuffer};
  gl::Object vertices_{gl::Kind::vertex_array};
};

}  // namespace warpglass
