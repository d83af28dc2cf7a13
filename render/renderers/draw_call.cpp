// Turns a style and a projection into uniforms and palettes.
#include "render/renderers/draw_call.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>

namespace warpglass {

double VolumeStyle::opacity_at(double fraction) const {
  if (transfer.empty()) return fraction;
  const auto after = std::ranges::find_if(transfer, [fraction](Point knot) { return knot.x > fraction; });
  if (after == transfer.begin() || after == transfer.end())
    return (after == transfer.end() ? transfer.back() : *after).y;
  const Point before = *std::prev(after);
  return std::lerp(before.y, after->y, (fraction - before.x) / (after->x - before.x));
}

void DrawCall::set_common(const gl::Shader& shader) const {
  const Interval range = style.colours.range;
  shader.set(
      "colour_scale",
      as_scale(style.colours.logarithmic ? Interval{std::log(range.low), std::log(range.high)} : range));
  shader.set("box_size", glm::vec3(projection.box_size()));
  shader.set("box_to_clip", glm::mat4(projection.box_to_clip()));
  shader.set("line_scale", style.line_scale);
  // The sun stands at the top left of a map. Lit from below, hills would look like hollows.
  shader.set("towards_sun", glm::normalize(glm::vec3(-0.72, projection.is_y_down() ? -0.22 : 0.22, 0.6)));
}

void DrawCall::set_vertex_transform(const gl::Shader& shader, const VertexSet& vertices) const {
  const auto& [x, y] = drawable.extent;
  // Seen from above, points need no depth; and there they may lie far beyond the near and far planes.
  const bool is_flat =
      drawable.z.empty() || (style.mode == ViewMode::flat && drawable.as<Points>() != nullptr);
  shader.set("vertex_scale", glm::vec3(1 / x.width(), 1 / y.width(), is_flat ? 0 : 1 / drawable.z.width()));
  shader.set("vertex_offset", glm::vec3(x.fraction_of(vertices.origin[0]), y.fraction_of(vertices.origin[1]),
                                        is_flat ? 0.5 : drawable.z.fraction_of(vertices.origin[2])));
}

std::string DrawCall::common_defines() const {
  return style.colours.logarithmic ? "#define LOGARITHMIC\n" : "";
}

gl::Texture palette_texture(const ColourMap& map, const VolumeStyle* volume) {
  std::array<glm::vec4, 256> texels{};
  for (std::size_t i = 0; i < texels.size(); ++i) {
    const double fraction = static_cast<double>(i) / (texels.size() - 1);
    texels.at(i) = {map.at(fraction), volume != nullptr ? std::max(volume->opacity_at(fraction), 0.0) : 1};
  }
  return {{texels.size(), 1}, gl::Format::half_rgba, texels.data()};
}

}  // namespace warpglass
