// The plain sides of a surface.
#include "skirt.glsl"
uniform vec3 background;

void main() { pixel = in_sunlight(mix(background, vec3(0.42, 0.45, 0.52), 0.18 + 0.3 * fraction_up(top_height()))); }
