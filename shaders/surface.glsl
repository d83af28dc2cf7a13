// What the shaders of maps, surfaces and water share: contour lines, highlights, and the colour of a field.
#include "fields.glsl"
in vec3 position;
uniform sampler2D ground_relief;  // From relief.glsl.
uniform vec3 eye;
uniform vec3 background;
uniform vec4 colour_window;  // Where this picture lies within the colour field.
uniform float contours;
out vec4 pixel;

// 1 on a contour line. Lines fade where they would crowd into a smear.
float contour(float fraction) {
#ifdef CONTOURS
  float line = fraction * contours + 0.5;
  float per_pixel = max(fwidth(line), 1e-6);
  float pixels_away = abs(fract(line + 0.5) - 0.5) / per_pixel;
  return clamp(0.5 * line_scale + 0.6 - pixels_away, 0.0, 1.0) * clamp(1.4 - 4.0 * per_pixel, 0.0, 1.0);
#else
  return 0.0;
#endif
}

vec3 normal_of(vec2 slope) { return normalize(vec3(-slope, 1.0)); }

float glint(vec3 normal, vec3 to_eye, float sharpness) {
  return pow(max(dot(normal, normalize(towards_sun + to_eye)), 1e-4), sharpness);
}

vec3 towards_eye() { return normalize(eye - position * box_size); }

vec2 colour_uv() { return colour_window.xy + position.xy * colour_window.zw; }

float colour_value() {
  vec2 uv = colour_uv();
  float value = texture(colour_field, uv).r;
#ifdef PIXELATED
  ivec2 cells = textureSize(colour_field, 0);
  if (fwidth(uv.x * float(cells.x)) < 1.0) value = texelFetch(colour_field, clamp(ivec2(uv * vec2(cells)), ivec2(0), cells - 1), 0).r;
#endif
  return value;
}

bool is_missing(float value) { return isnan(value) || isinf(value); }

vec3 unlit_colour(float value) {
  return is_missing(value) ? mix(background, vec3(0.5, 0.52, 0.57), 0.55) : palette_colour(colour_fraction(value));
}

// The colour in sunlight, with the heights' contours.
vec3 lit_colour(vec3 colour, vec4 ground) {
  vec3 normal = normal_of(ground.xy);
  colour *= 1.0 - 0.3 * contour(height_fraction(value_of(height_field, position.xy)));
  vec3 light = vec3(0.3 + 0.14 * normal.z + 0.85 * max(dot(normal, towards_sun), 0.0) * mix(0.35, 1.0, ground.z));
  return to_screen(to_linear(colour) * light + 0.13 * ground.z * glint(normal, towards_eye(), 60.0));
}
