// A map of where the water came, draped over land that shows wherever it stayed dry.
#include "land.glsl"
uniform sampler2D depth_field;
uniform float film_depth;  // Anything thinner counts as dry.

void main() {
  vec4 ground = texture(ground_relief, position.xy);
  float value = colour_value();
  vec3 colour = unlit_colour(value);
#ifdef RAISED
  colour = lit_colour(colour, ground);
#endif
  // The land is nearly grey, so that none of it passes for a colour of the map.
  float bed = value_of(height_field, position.xy);
  vec3 earth = ground_colour(ground.w, length(ground.xy));
  vec3 land = mix(vec3(0.3 + 0.3 * dot(earth, vec3(0.33))), earth, 0.22) * daylight(normal_of(ground.xy), mix(0.4, 1.0, ground.z));
  land = to_screen(land * (1.0 - 0.3 * contour(height_fraction(bed))));
  float wet = is_missing(value) ? 0.0 : smoothstep(0.3 * film_depth, film_depth, texture(depth_field, colour_uv()).r);
  if (!isnan(bed)) colour = mix(land, colour, wet);
  pixel = vec4(colour, 1.0);
}
