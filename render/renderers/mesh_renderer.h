// Draws a Mesh as lit triangles, plain or coloured by its values.
#pragma once

#include "render/renderers/draw_call.h"

namespace warpglass {

class MeshRenderer {
 public:
  void draw(const DrawCall& call);

 private:
  gl::ShaderCache shaders_;
  gl::Object vertex_array_{gl::Kind::vertex_array};
};

}  // namespace warpglass
