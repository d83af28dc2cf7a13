// Water over shaded land, with the sky's reflection, the sun's glitter and foam.
#include "land.glsl"
uniform sampler2D liquid_relief;  // From water_relief.frag.
uniform float ripples;            // Waves are lit as if they were this many times steeper.
uniform float murk;               // One over the greatest depth.

void main() {
  vec4 ground = texture(ground_relief, position.xy);
  vec3 to_eye = towards_eye();
  vec4 liquid = texture(liquid_relief, position.xy);
  float depth = max(liquid.z, 0.0);
  float bed = ground.w - depth;
  vec3 land = ground_colour(bed, length(ground.xy)) * daylight(normal_of(ground.xy), ground.z);
  land *= 1.0 - 0.2 * contour(height_fraction(value_of(height_field, position.xy)) - depth);

  vec2 slope = liquid.xy * ripples;
  vec3 normal = normal_of(slope);
  vec3 tint = to_linear(palette_colour(liquid.w));
#ifdef COLOURED_BY_DEPTH
  float opacity = 1.0 - 0.62 * exp(-9.0 * depth * murk);
  float gloss = 1.0;
#else
  // These colours are the data, so let little else into them.
  float opacity = 1.0;
  float gloss = 0.3;
#endif
  float lit = 0.42 + 0.9 * max(dot(normal, towards_sun), 0.0) * mix(0.45, 1.0, ground.z);
  vec3 water = mix(land * vec3(0.45, 0.8, 0.85), tint * lit, opacity);

  // Schlick's approximation: water mirrors the sky at a grazing angle, and hardly at all from above.
  float grazing = 1.0 - max(dot(normal, to_eye), 0.0);
  float mirrored = 0.02 + 0.6 * grazing * grazing * grazing * grazing;
  water = mix(water, vec3(0.62, 0.78, 1.0), gloss * mirrored);
  // Only waves catch the sun: a calm lake would be one sheet of glare.
  float rough = smoothstep(0.03, 0.3, length(slope));
  water += gloss * ground.z * sun_colour * (0.5 * rough * glint(normal, to_eye, 300.0) + 0.025 * glint(normal, to_eye, 16.0));
  // A bore is a step in the surface, and breaks white.
  // A film that runs down a hill is steep too, but does not.
  float foam = smoothstep(0.6, 3.0, length(slope)) * smoothstep(0.003, 0.03, depth * murk);
  water = mix(water, vec3(0.92, 0.97, 1.0) * (0.72 + 0.28 * ground.z), 0.85 * gloss * foam);

  float shore = clamp(liquid.z / max(fwidth(liquid.z), 1e-7) + 0.5, 0.0, 1.0);
  pixel = vec4(to_screen(mix(land, water, shore)), 1.0);
}
