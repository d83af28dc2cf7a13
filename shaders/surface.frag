// A field's colours: as a flat map, or on a RAISED and lit surface.
#include "surface.glsl"

void main() {
  float value = colour_value();
#ifdef RAISED
  pixel = vec4(lit_colour(unlit_colour(value), texture(ground_relief, position.xy)), 1.0);
#else
  pixel = vec4(unlit_colour(value) * (1.0 - 0.35 * contour(is_missing(value) ? 0.0 : colour_fraction(value))), 1.0);
#endif
}
