// In front of every shader. A place is (u, v, height), each from 0 to 1; see render/camera.h.

uniform vec3 stage;  // The true proportions of that box.
uniform mat4 place_to_clip;
uniform float line_scale;

uniform sampler2D colour_field;
uniform sampler2D height_field;
uniform sampler2D depth_field;
uniform vec2 colour_scale;  // (low, 1/width)
uniform vec2 height_scale;
uniform sampler2D palette;
uniform float film_depth;  // Anything thinner counts as dry.
uniform float level;  // The fields' mipmap level that matches the relief.

// What relief.frag works out for each cell.
uniform sampler2D ground_relief;  // The ground's slope (2), the sunlight on it, the top surface's height.
uniform sampler2D liquid_relief;  // The liquid's slope (2), its depth (negative on shore), its colour share.

const vec3 towards_sun = normalize(vec3(-0.72, 0.22, 0.6));

float value_of(sampler2D field, vec2 uv) { return textureLod(field, uv, level).r; }

float colour_share(float value) {
#ifdef LOGARITHMIC
  value = log(max(value, 1e-30));
#endif
  return clamp((value - colour_scale.x) * colour_scale.y, 0.0, 1.0);
}

#if defined(LIQUID) || defined(DRAPED)
#define HAS_LAND
#endif

float height_share(float value) {
#ifdef HAS_LAND
  const float missing = 0.9;  // No data is a wall.
#else
  const float missing = 0.0;
#endif
  if (isnan(value) || isinf(value)) return missing;
#ifdef LIFTED_BY_COLOUR
  return colour_share(value);
#else
  return (value - height_scale.x) * height_scale.y;
#endif
}

vec3 palette_colour(float share) { return textureLod(palette, vec2((share * 255.0 + 0.5) / 256.0, 0.5), 0.0).rgb; }

// Light adds up in linear units. A gamma of 2 is near enough to sRGB's, and cheap.
vec3 to_linear(vec3 colour) { return colour * colour; }
vec3 to_screen(vec3 light) { return sqrt(max(light, 0.0)); }
