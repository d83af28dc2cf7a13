// Slopes and shadows. They are worked out once for each cell, and the screen's many pixels only look them up.
#include "fields.glsl"
in vec2 uv;
uniform vec2 texel;
// The slope in x and y, the sunlight that arrives, and the height of the top surface.
layout(location = 0) out vec4 ground;

const vec2 sides[4] = vec2[](vec2(-1, 0), vec2(1, 0), vec2(0, -1), vec2(0, 1));

float height_at(vec2 at) { return height_fraction(value_of(height_field, at)); }

vec4 neighbours_heights() {
  vec4 heights;
  for (int i = 0; i < 4; ++i) heights[i] = height_at(uv + sides[i] * texel);
  return heights;
}

// A central difference. At the field's edge, one neighbour is the cell itself.
vec2 slope_of(vec4 heights) {
  vec2 span = 1.0 + step(texel, uv) * step(uv, 1.0 - texel);
  return (heights.yw - heights.xz) / span * (box_size.z / (box_size.xy * texel));
}

// Walks towards the sun in growing steps. The nearer the ray passes to the ground, the darker, which
// gives the shadow a soft edge.
float sunlight(float height) {
  vec3 direction = towards_sun / box_size;
  float light = 1.0;
  float travelled = 0.005;
  for (int i = 0; i < 10; ++i, travelled *= 1.52) {
    vec3 position = vec3(uv, height) + direction * travelled;
    float inside = step(0.0, position.x) * step(abs(position.y - 0.5), 0.5);  // The sun stands at low x.
    light = min(light, 0.75 + 3.0 * (position.z - inside * height_at(position.xy)) * box_size.z / travelled);
  }
  return smoothstep(0.0, 1.0, light);
}
