// The relief of water and of the bed under it, with a smooth shoreline between them.
#include "relief.glsl"
uniform sampler2D depth_field;
uniform float film_depth;  // Anything thinner counts as dry.
// The water's slope in x and y, its depth (negative on shore), and its fraction of the colour bar.
layout(location = 1) out vec4 liquid;

// A wall has no depth.
float depth_at(vec2 at) {
  float depth = value_of(depth_field, at);
  return isnan(depth) ? 0.0 : depth * height_scale.y;
}

void main() {
  float height = height_at(uv);
  vec4 heights = neighbours_heights();
  float film = film_depth * height_scale.y;
  float depth = depth_at(uv);
  vec4 depths;
  for (int i = 0; i < 4; ++i) depths[i] = depth_at(uv + sides[i] * texel);
  vec4 wet = step(film, depths);
  float wet_count = dot(wet, vec4(1.0));
  float fraction = colour_fraction(value_of(colour_field, uv));
  if (depth >= film) {
    vec4 levels = mix(vec4(height), heights, wet);  // A bank is not a wave.
    liquid = vec4(slope_of(levels), depth, fraction);
  } else if (wet_count > 0.0) {
    // Carry the water's level on under the bank. The depth then passes through zero between the two
    // cells, just where the shore is, and the shoreline has no stair steps.
    fraction = 0.0;
    for (int i = 0; i < 4; ++i) fraction += wet[i] > 0.0 ? colour_fraction(value_of(colour_field, uv + sides[i] * texel)) : 0.0;
    float below = min(dot(wet, heights) / wet_count - height, -0.5 * dot(wet, depths) / wet_count);
    liquid = vec4(0.0, 0.0, max(below, -0.05), fraction / wet_count);
  } else {
    liquid = vec4(0.0, 0.0, -0.5 * length(heights.yw - heights.xz) - film, 0.0);
  }
  ground = vec4(slope_of(heights - depths), sunlight(height), height);
}
