// Goes in front of every shader: the view's box, the colour scale, and the conversions between sRGB and light.
// A position is in box coordinates, from 0 to 1 along each axis; see render/camera.h.

uniform vec3 box_size;  // The box's true proportions.
uniform mat4 box_to_clip;
uniform float line_scale;  // Pixels to a point.

uniform vec2 colour_scale;  // The low end of the colour bar, and one over its width.
uniform sampler2D palette;

uniform vec3 towards_sun;

// How far along the colour bar a value lies.
float colour_fraction(float value) {
#ifdef LOGARITHMIC
  value = log(max(value, 1e-30));
#endif
  return clamp((value - colour_scale.x) * colour_scale.y, 0.0, 1.0);
}

vec3 palette_colour(float fraction) { return textureLod(palette, vec2((fraction * 255.0 + 0.5) / 256.0, 0.5), 0.0).rgb; }

// Light adds up in linear units. A gamma of 2 is near enough to sRGB's, and cheap.
vec3 to_linear(vec3 colour) { return colour * colour; }
vec3 to_screen(vec3 light) { return sqrt(max(light, 0.0)); }
