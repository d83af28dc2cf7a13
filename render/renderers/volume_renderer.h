// Draws a 3D field by marching a ray through its texture for each pixel. From above, it shows the middle
// layer.
#pragma once

#include "render/gl/canvas.h"
#include "render/renderers/draw_call.h"

namespace warpglass {

class VolumeRenderer {
 public:
  struct Detail {
    double samples_in_cell;
    int pixels_between_rays = 1;
  };

  void draw(const DrawCall& call, Detail detail);

 private:
  std::optional<Canvas> rays_;  ///< Holds the rays' result, when there are fewer rays than pixels.
  gl::ShaderCache shaders_;
  gl::Object vertices_{gl::Kind::vertex_array};
};

}  // namespace warpglass
