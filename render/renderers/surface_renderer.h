// Draws a 2D field as a flat map, or as a lit surface on a slab.
#pragma once

#include "render/renderers/draw_call.h"

namespace warpglass {

class SurfaceRenderer {
 public:
  /// Software OpenGL gets coarser meshes, so that it keeps up.
  explicit SurfaceRenderer(bool is_software);
  SurfaceRenderer(const SurfaceRenderer&) = delete;
  SurfaceRenderer& operator=(const SurfaceRenderer&) = delete;
  virtual ~SurfaceRenderer() = default;

  /// Works out the relief: slopes and shadows, at the field's own resolution. It changes the framebuffer.
  void prepare(const DrawCall& call);
  void draw(const DrawCall& call);

  /// After prepare(), its last channel has the surface's height.
  [[nodiscard]] const gl::Texture& relief() const { return reliefs_[0]; }

 protected:
  /// The fragment shaders of the three passes.
  struct Shading {
    std::string_view relief;  ///< Empty if nothing is lit.
    std::string_view top;
    std::string_view skirt;
    std::string defines;
  };
  /// How much finer the fields are than what they are drawn on.
  struct Filtering {
    bool for_relief;
    bool for_screen;
  };

  // A subclass replaces these two to shade a surface in its own way.
  [[nodiscard]] virtual Shading shading(const DrawCall& call) const;
  virtual void set_uniforms(gl::Shader& shader, const DrawCall& call, Filtering filtering);

  /// With `is_filtered`, the field gets mipmaps.
  static void bind_field(gl::Shader& shader, const char* name, const DrawCall& call, const Field& field,
                         bool is_filtered);
  /// The relief shader's second output, if it has one.
  [[nodiscard]] const gl::Texture& second_relief() const { return reliefs_[1]; }

 private:
  gl::Shader& use_shader(const DrawCall& call, std::string_view vertex_file, std::string_view fragment_file);
  const gl::Texture& palette(const ColourMap& map);
  void draw_grid(Size quads);

  int max_mesh_side_;
  int max_relief_side_;
  gl::ShaderCache shaders_;
  std::map<const ColourMap*, gl::Texture> palettes_;
  std::array<gl::Texture, 2> reliefs_{gl::Texture({1, 1}, gl::Format::half_rgba),
                                      gl::Texture({1, 1}, gl::Format::half_rgba)};
  gl::Object framebuffer_{gl::Kind::framebuffer};
  gl::Object vertices_{gl::Kind::vertex_array};
  gl::Object indices_{gl::Kind::buffer};
  Size mesh_{0, 0};
};

}  // namespace warpglass
