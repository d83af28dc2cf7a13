// A cut through the water and the layers of earth under it.
#include "skirt.glsl"
uniform sampler2D liquid_relief;

void main() {
  float top = top_height();
  float up = fraction_up(top);
  float depth = max(texture(liquid_relief, position.xy).z, 0.0);
  float under_bed = top - depth - position.z;
  float strata = 0.035 * sin(70.0 * (position.z - 0.35 * (top - depth)));
  vec3 earth = mix(vec3(0.19, 0.16, 0.15), vec3(0.45, 0.37, 0.29), up) * (1.0 + strata);
  vec3 water = mix(vec3(0.16, 0.6, 0.76), vec3(0.04, 0.2, 0.42), clamp((top - position.z) / max(depth, 1e-3), 0.0, 1.0));
  float in_earth = depth > 1e-3 ? clamp(under_bed / max(fwidth(under_bed), 1e-7) + 0.5, 0.0, 1.0) : 1.0;
  pixel = in_sunlight(mix(water, earth, in_earth));
}
