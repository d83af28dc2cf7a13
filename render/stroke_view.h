#pragma once

#include "render/gl/gl.h"
#include "render/picture_style.h"

namespace warpglass {

/// Draws dots and lines with smooth edges, draped over a surface, laid on a flat map, or in front of a
/// volume.
class StrokeView {
 public:
  StrokeView();

  /// `relief` has the surface's height in its last channel; it is read only for a surface.
  void draw(const Shapes& shapes, const Field& field, const gl::Texture& relief, const PictureStyle& style,
            const Projection& projection);

 private:
  gl::Shader shader_{"stroke.vert", "stroke.frag"};
  gl::Object vertices_{gl::Kind::vertex_array};
  gl::Object pieces_{gl::Kind::buffer};
};

}  // namespace warpglass
