#pragma once

#include <map>
#include <optional>

#include "render/field_textures.h"
#include "render/picture_style.h"

namespace warpglass {

/// Draws a field: as a flat map, as a lit surface, or as a liquid over shaded ground.
class SurfaceView {
 public:
  /// A software renderer gets coarser meshes, to stay lively.
  explicit SurfaceView(bool sparing);

  /// Works out slopes, shadows and the shoreline at the field's own resolution, so that the far more
  /// numerous pixels of the screen only look them up. Changes the framebuffer.
  void prepare(FieldTextures& textures, const Layers& layers, const PictureStyle& style,
               const Projection& projection);
  void draw(FieldTextures& textures, const Layers& layers, const PictureStyle& style,
            const Projection& projection);

  /// After prepare, for a surface: its height is in the last channel.
  [[nodiscard]] const gl::Texture& relief() const { return ground_; }

 private:
  gl::Shader& shader(std::string_view vertex_file, std::string_view fragment_file,
                     const std::string& defines);
  const gl::Texture& palette(const ColourMap& map);
  void draw_mesh(Size quads);

  int largest_mesh_;
  int largest_relief_;
  std::map<std::string, gl::Shader> shaders_;
  std::map<const ColourMap*, gl::Texture> palettes_;
  gl::Texture ground_{{1, 1}, gl::Format::half_rgba};
  gl::Texture liquid_{{1, 1}, gl::Format::half_rgba};
  gl::Object framebuffer_{gl::Kind::framebuffer};
  gl::Object vertices_{gl::Kind::vertex_array};
  gl::Object indices_{gl::Kind::buffer};
  Size mesh_{0, 0};
};

}  // namespace warpglass
