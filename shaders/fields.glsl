// The 2D fields of a map or a surface: one gives its colours, and one its heights.
uniform sampler2D colour_field;
uniform sampler2D height_field;
uniform vec2 height_scale;     // The height of the box's floor, and one over the box's height.
uniform float missing_height;  // Where a cell with no value is drawn, from 0 to 1.
uniform float level;           // The fields' mipmap level that matches the relief.

float value_of(sampler2D field, vec2 uv) { return textureLod(field, uv, level).r; }

// How far up the box a value lies.
float height_fraction(float value) {
  if (isnan(value) || isinf(value)) return missing_height;
#ifdef LIFTED_BY_COLOUR
  return colour_fraction(value);
#else
  return (value - height_scale.x) * height_scale.y;
#endif
}
