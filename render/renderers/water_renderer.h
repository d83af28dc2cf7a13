// Draws a field that names a `liquid`: as water over shaded land, or as a flood map draped on that land.
#pragma once

#include "render/renderers/surface_renderer.h"

namespace warpglass {

class WaterRenderer final : public SurfaceRenderer {
 public:
  using SurfaceRenderer::SurfaceRenderer;

 private:
  [[nodiscard]] Shading shading(const DrawCall& call) const override;
  void set_uniforms(gl::Shader& shader, const DrawCall& call, Filtering filtering) override;
};

}  // namespace warpglass
