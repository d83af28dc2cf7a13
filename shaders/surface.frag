// A flat map, a LIT surface, a LIQUID over the ground, or a map DRAPED on it.
in vec3 place;
uniform vec3 eye;
uniform vec3 background;
uniform vec4 colour_window;  // Where this picture lies within the colour field.
uniform vec2 ground_scale;   // From a height to 0 at the beach and 1 at the peaks.
uniform float contours;
uniform float ripples;
uniform float murk;  // One over the greatest depth.
out vec4 pixel;

const vec3 sun_colour = vec3(1.0, 0.93, 0.8);
const vec3 sky_colour = vec3(0.5, 0.66, 0.95);

// 1 on a contour line. Lines fade where they would crowd into a smear.
float contour(float share) {
#ifdef CONTOURS
  float line = share * contours + 0.5;
  float per_pixel = max(fwidth(line), 1e-6);
  float pixels_away = abs(fract(line + 0.5) - 0.5) / per_pixel;
  return clamp(0.5 * line_scale + 0.6 - pixels_away, 0.0, 1.0) * clamp(1.4 - 4.0 * per_pixel, 0.0, 1.0);
#else
  return 0.0;
#endif
}

vec3 normal_of(vec2 slope) { return normalize(vec3(-slope, 1.0)); }

vec3 daylight(vec3 normal, float sunlit) {
  return sun_colour * 1.05 * max(dot(normal, towards_sun), 0.0) * sunlit + sky_colour * (0.16 + 0.26 * normal.z);
}

float glint(vec3 normal, vec3 to_eye, float sharpness) {
  return pow(max(dot(normal, normalize(towards_sun + to_eye)), 1e-4), sharpness);
}

#ifdef HAS_LAND
vec3 ground_colour(float height, float steepness) {
  float up = (height - ground_scale.x) * ground_scale.y;
  vec3 colour = mix(vec3(0.83, 0.74, 0.54), vec3(0.47, 0.58, 0.29), smoothstep(0.02, 0.1, up));
  colour = mix(colour, vec3(0.24, 0.41, 0.22), smoothstep(0.12, 0.42, up));
  colour = mix(colour, vec3(0.56, 0.5, 0.42), max(smoothstep(0.42, 0.78, up), 0.85 * smoothstep(0.7, 1.5, steepness)));
  return to_linear(mix(colour, vec3(0.93, 0.92, 0.9), smoothstep(0.82, 1.0, up)));
}
#endif

#ifdef LIQUID
vec3 shade(vec4 ground, vec3 to_eye) {
  vec4 liquid = texture(liquid_relief, place.xy);
  float depth = max(liquid.z, 0.0);
  float bed = ground.w - depth;
  vec3 land = ground_colour(bed, length(ground.xy)) * daylight(normal_of(ground.xy), ground.z);
  land *= 1.0 - 0.2 * contour(height_share(value_of(height_field, place.xy)) - depth);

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
  return mix(land, water, shore);
}
#endif

void main() {
#ifdef LIT
  vec4 ground = texture(ground_relief, place.xy);
  vec3 to_eye = normalize(eye - place * stage);
#endif

#ifdef LIQUID
  pixel = vec4(to_screen(shade(ground, to_eye)), 1.0);
#else
  vec2 uv = colour_window.xy + place.xy * colour_window.zw;
  float value = texture(colour_field, uv).r;
#ifdef PIXELATED
  ivec2 cells = textureSize(colour_field, 0);
  if (fwidth(uv.x * float(cells.x)) < 1.0) value = texelFetch(colour_field, clamp(ivec2(uv * vec2(cells)), ivec2(0), cells - 1), 0).r;
#endif
  bool missing = isnan(value) || isinf(value);
  float share = missing ? 0.0 : colour_share(value);
  vec3 colour = missing ? mix(background, vec3(0.5, 0.52, 0.57), 0.55) : palette_colour(share);
#if defined(LIT) && (defined(RAISED) || !defined(DRAPED))
  vec3 normal = normal_of(ground.xy);
  colour *= 1.0 - 0.3 * contour(height_share(value_of(height_field, place.xy)));
  vec3 light = vec3(0.3 + 0.14 * normal.z + 0.85 * max(dot(normal, towards_sun), 0.0) * mix(0.35, 1.0, ground.z));
  colour = to_screen(to_linear(colour) * light + 0.13 * ground.z * glint(normal, to_eye, 60.0));
#elif !defined(DRAPED)
  colour *= 1.0 - 0.35 * contour(share);
#endif
#ifdef DRAPED
  // The land is nearly grey, so that none of it passes for a colour of the map.
  float bed = value_of(height_field, place.xy);
  vec3 earth = ground_colour(ground.w, length(ground.xy));
  vec3 land = mix(vec3(0.3 + 0.3 * dot(earth, vec3(0.33))), earth, 0.22) * daylight(normal_of(ground.xy), mix(0.4, 1.0, ground.z));
  land = to_screen(land * (1.0 - 0.3 * contour(height_share(bed))));
  float wet = missing ? 0.0 : smoothstep(0.3 * film_depth, film_depth, texture(depth_field, uv).r);
  if (!isnan(bed)) colour = mix(land, colour, wet);
#endif
  pixel = vec4(colour, 1.0);
#endif
}
