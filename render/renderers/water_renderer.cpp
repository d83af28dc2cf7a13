// Chooses the water's shaders, and tells them how deep it is and what counts as dry.
#include "render/renderers/water_renderer.h"

#include <algorithm>

namespace warpglass {

SurfaceRenderer::Shading WaterRenderer::shading(const DrawCall& call) const {
  const FieldLayers& layers = *call.drawable.layers();
  if (layers.colour->info->is_draped) return {"relief.frag", "flood_map.frag", "skirt.frag"};
  return {"water_relief.frag", "water.frag", "water_skirt.frag",
          layers.liquid == layers.colour ? "#define COLOURED_BY_DEPTH\n" : ""};
}

void WaterRenderer::set_uniforms(gl::Shader& shader, const DrawCall& call, Filtering filtering) {
  const FieldLayers& layers = *call.drawable.layers();
  const PictureStyle& style = call.style;
  const bool is_draped = layers.colour->info->is_draped;
  // Water's colours and depths are read once for each cell of the relief, but a flood map's for each pixel.
  const bool is_filtered = is_draped ? filtering.for_screen : filtering.for_relief;
  bind_field(shader, "colour_field", call, *layers.colour, is_filtered);
  bind_field(shader, "depth_field", call, *layers.liquid, is_filtered);
  shader.set("liquid_relief", second_relief());

  const Interval heights = layers.height_range(style.colours);
  const Interval land = style.ground_range.empty() ? heights : style.ground_range;
  const double max_depth =
      std::max(layers.liquid == layers.colour ? style.colours.range.high : layers.liquid->range.high, 1e-30);
  // A flood map shows any depth that matters to people. A view of the water leaves out a film that is too
  // thin to see beside the hills, unless all of the water is that thin, as streams on a mountain are.
  const double film_depth =
      is_draped ? std::min(0.01, 0.01 * max_depth) : std::min(2e-4 * heights.width(), 0.03 * max_depth);
  shader.set("film_depth", static_cast<float>(film_depth));
  shader.set("missing_height", 0.9F);  // A cell with no data is a wall.
  shader.set("ground_scale", as_scale({heights.fraction_of(land.low), heights.fraction_of(land.high)}));
  shader.set("ripples", static_cast<float>(style.ripples));
  shader.set("murk", static_cast<float>(heights.width() / max_depth));
}

}  // namespace warpglass
