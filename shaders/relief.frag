// The relief of a plain surface.
#include "relief.glsl"

void main() {
  float height = height_at(uv);
  ground = vec4(slope_of(neighbours_heights()), sunlight(height), height);
}
