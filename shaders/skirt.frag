// A cut through the block: the liquid, if any, over the ground.
in vec3 place;
flat in vec2 outward;
uniform vec3 background;
uniform float base;
out vec4 pixel;

void main() {
  float top = texture(ground_relief, place.xy).w;
  float up = clamp((place.z - base) / max(top - base, 1e-3), 0.0, 1.0);
#ifdef LIQUID
  float depth = max(texture(liquid_relief, place.xy).z, 0.0);
  float under_bed = top - depth - place.z;
  float strata = 0.035 * sin(70.0 * (place.z - 0.35 * (top - depth)));
  vec3 earth = mix(vec3(0.19, 0.16, 0.15), vec3(0.45, 0.37, 0.29), up) * (1.0 + strata);
  vec3 water = mix(vec3(0.16, 0.6, 0.76), vec3(0.04, 0.2, 0.42), clamp((top - place.z) / max(depth, 1e-3), 0.0, 1.0));
  float in_earth = depth > 1e-3 ? clamp(under_bed / max(fwidth(under_bed), 1e-7) + 0.5, 0.0, 1.0) : 1.0;
  vec3 colour = mix(water, earth, in_earth);
#else
  vec3 colour = mix(background, vec3(0.42, 0.45, 0.52), 0.18 + 0.3 * up);
#endif
  pixel = vec4(colour * (0.92 + 0.3 * dot(outward, towards_sun.xy)), 1.0);
}
