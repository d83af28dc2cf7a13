// The colours of land, from beach to peak, and the daylight that falls on it.
#include "surface.glsl"
uniform vec2 ground_scale;  // Turns a height into 0 at the beach and 1 at the peaks.

const vec3 sun_colour = vec3(1.0, 0.93, 0.8);
const vec3 sky_colour = vec3(0.5, 0.66, 0.95);

vec3 daylight(vec3 normal, float sunlit) {
  return sun_colour * 1.05 * max(dot(normal, towards_sun), 0.0) * sunlit + sky_colour * (0.16 + 0.26 * normal.z);
}

vec3 ground_colour(float height, float steepness) {
  float up = (height - ground_scale.x) * ground_scale.y;
  vec3 colour = mix(vec3(0.83, 0.74, 0.54), vec3(0.47, 0.58, 0.29), smoothstep(0.02, 0.1, up));
  colour = mix(colour, vec3(0.24, 0.41, 0.22), smoothstep(0.12, 0.42, up));
  colour = mix(colour, vec3(0.56, 0.5, 0.42), max(smoothstep(0.42, 0.78, up), 0.85 * smoothstep(0.7, 1.5, steepness)));
  return to_linear(mix(colour, vec3(0.93, 0.92, 0.9), smoothstep(0.82, 1.0, up)));
}
