// Slopes, shadows and the shoreline, once for each cell.
in vec2 uv;
uniform vec2 texel;
layout(location = 0) out vec4 ground;
layout(location = 1) out vec4 liquid;

float height_at(vec2 at) { return height_share(value_of(height_field, at)); }

// A wall has no depth.
float depth_at(vec2 at) {
  float depth = value_of(depth_field, at);
  return isnan(depth) ? 0.0 : depth * height_scale.y;
}

// Walks towards the sun in growing steps. The nearer the ray passes to the ground, the darker, which
// gives the shadow a soft edge.
float sunlight(float height) {
  vec3 direction = towards_sun / stage;
  float light = 1.0;
  float travelled = 0.005;
  for (int i = 0; i < 10; ++i, travelled *= 1.52) {
    vec3 place = vec3(uv, height) + direction * travelled;
    float inside = step(0.0, place.x) * step(place.y, 1.0);  // The sun stands at low x and high y.
    light = min(light, 0.75 + 3.0 * (place.z - inside * height_at(place.xy)) * stage.z / travelled);
  }
  return smoothstep(0.0, 1.0, light);
}

void main() {
  const vec2 sides[4] = vec2[](vec2(-1, 0), vec2(1, 0), vec2(0, -1), vec2(0, 1));
  float height = height_at(uv);
  vec4 heights;
  for (int i = 0; i < 4; ++i) heights[i] = height_at(uv + sides[i] * texel);
  vec2 per_cell = stage.z / (stage.xy * texel);
  // At the edge of the field, one neighbour is the cell itself.
  vec2 span = 1.0 + step(texel, uv) * step(uv, 1.0 - texel);
  vec4 beds = heights;
  liquid = vec4(0.0);

#ifdef LIQUID
  float film = film_depth * height_scale.y;
  float depth = depth_at(uv);
  vec4 depths;
  for (int i = 0; i < 4; ++i) depths[i] = depth_at(uv + sides[i] * texel);
  beds -= depths;
  vec4 wet = step(film, depths);
  float wet_count = dot(wet, vec4(1.0));
  float share = colour_share(value_of(colour_field, uv));
  if (depth >= film) {
    vec4 levels = mix(vec4(height), heights, wet);  // A bank is not a wave.
    liquid = vec4((levels.yw - levels.xz) / span * per_cell, depth, share);
  } else if (wet_count > 0.0) {
    // Carry the water's level on under the bank. The depth then passes through zero between the two
    // cells, just where the shore is, and the shoreline has no stair steps.
    share = 0.0;
    for (int i = 0; i < 4; ++i) share += wet[i] > 0.0 ? colour_share(value_of(colour_field, uv + sides[i] * texel)) : 0.0;
    float below = min(dot(wet, heights) / wet_count - height, -0.5 * dot(wet, depths) / wet_count);
    liquid = vec4(0.0, 0.0, max(below, -0.05), share / wet_count);
  } else {
    liquid = vec4(0.0, 0.0, -0.5 * length(heights.yw - heights.xz) - film, 0.0);
  }
#endif

  ground = vec4((beds.yw - beds.xz) / span * per_cell, sunlight(height), height);
}
