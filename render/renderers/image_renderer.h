// Draws an Image in its own colours, panned and zoomed as a flat map is.
#pragma once

#include "render/renderers/draw_call.h"

namespace warpglass {

class ImageRenderer {
 public:
  void draw(const DrawCall& call);

 private:
  gl::ShaderCache shaders_;
  gl::Object no_vertices_{gl::Kind::vertex_array};
};

}  // namespace warpglass
