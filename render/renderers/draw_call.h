// What every renderer is given, and the uniforms that most of them set.
#pragma once

#include "render/display_cache.h"
#include "render/drawable.h"
#include "render/picture_style.h"

namespace warpglass {

struct DrawCall {
  DisplayCache& cache;
  const Drawable& drawable;
  const PictureStyle& style;
  const Projection& projection;

  /// Sets the uniforms of shaders/common.glsl, but for the palette.
  void set_common(const gl::Shader& shader) const;
  /// Sets those of shaders/vertices.glsl.
  void set_vertex_transform(const gl::Shader& shader, const VertexSet& vertices) const;
  /// The #define lines that shaders/common.glsl reads.
  [[nodiscard]] std::string common_defines() const;
};

/// The low end of a range and one over its width, with which a shader turns a value into a fraction.
inline glm::vec2 as_scale(Interval range) { return {range.low, 1 / range.width()}; }

/// The colour map as 256 texels. With `volume`, their opacity is its transfer function.
gl::Texture palette_texture(const ColourMap& map, const VolumeStyle* volume = nullptr);

}  // namespace warpglass
