#pragma once

#include <map>
#include <optional>

#include "render/field_textures.h"
#include "render/gl/canvas.h"
#include "render/picture_style.h"

namespace warpglass {

/// Draws a 3D field by marching a ray through its texture for each pixel. From above, it shows the middle
/// layer.
class VolumeView {
 public:
  struct Detail {
    double samples_in_cell;
    int pixels_between_rays = 1;
  };

  void draw(FieldTextures& textures, const Field& field, const PictureStyle& style,
            const Projection& projection, Detail detail);

 private:
  std::optional<Canvas> rays_;
  std::map<std::string, gl::Shader> shaders_;
  gl::Object vertices_{gl::Kind::vertex_array};
};

}  // namespace warpglass
