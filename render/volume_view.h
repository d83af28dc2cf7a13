#pragma once

#include <map>

#include "render/field_textures.h"
#include "render/picture_style.h"

namespace warpglass {

/// Draws a 3D field by marching a ray through its texture for each pixel. From above, it shows the middle
/// layer.
class VolumeView {
 public:
  /// `detail` is the samples that a ray takes in each cell.
  void draw(FieldTextures& textures, const Field& field, const PictureStyle& style,
            const Projection& projection, double detail);

 private:
  std::map<std::string, gl::Shader> shaders_;
  gl::Object vertices_{gl::Kind::vertex_array};
};

}  // namespace warpglass
