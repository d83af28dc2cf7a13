// Draws Shapes: dots and lines with smooth edges, on a flat map, draped over a surface, or in space.
#pragma once

#include "render/renderers/draw_call.h"

namespace warpglass {

class ShapesRenderer {
 public:
  ShapesRenderer();

  /// `relief` is that of the surface to drape them over, or null if there is none.
  void draw(const DrawCall& call, const Shapes& shapes, const gl::Texture* relief);

 private:
  gl::Shader shader_{"stroke.vert", "stroke.frag"};
  gl::Object vertices_{gl::Kind::vertex_array};
  gl::Object pieces_{gl::Kind::buffer};
};

}  // namespace warpglass
