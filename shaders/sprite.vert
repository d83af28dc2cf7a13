// A quad round each point; or with TRAILS, along each piece of a trail. compute/core/sprites.h has the numbers' order.
uniform sampler2D numbers;
uniform vec4 counts;  // Points, those that are lit, trails, and a trail's length.
uniform vec2 viewport;
uniform float is_flat;
uniform float is_logarithmic;
uniform float radius;  // The standard deviation of its light, in pixels.
uniform float strength;
noperspective out vec2 offset;  // In radii.
flat out vec3 light;

float number_at(int index) {
  int columns = textureSize(numbers, 0).x;
  return texelFetch(numbers, ivec2(index % columns, index / columns), 0).r;
}

vec4 clip_at(int index) {
  return place_to_clip * vec4(number_at(index), number_at(index + 1), is_flat > 0.0 ? 0.5 : number_at(index + 2), 1.0);
}

vec2 pixel_of(vec4 clip) { return clip.xy / clip.w * viewport / 2.0; }

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
#ifdef TRAILS
  int steps = int(counts.w);
  int point = gl_InstanceID / steps;
  int age = gl_InstanceID % steps;
  int older = 4 * int(counts.x) + 3 * gl_InstanceID;
  vec4 from = clip_at(age == 0 ? 4 * point : older - 3);
  vec4 to = clip_at(older);
  vec2 along = pixel_of(to) - pixel_of(from);
  offset = vec2(0.0, 2.5 * corner.y);
  vec2 at = pixel_of(corner.x < 0.0 ? from : to) + offset.y * radius * vec2(-along.y, along.x) / max(length(along), 1e-6);
  float fade = pow(1.0 - float(age) / counts.w, 1.5);
  bool is_behind = !(min(from.w, to.w) > 0.1);
#else
  int point = gl_InstanceID;
  vec4 clip = clip_at(4 * point);
  offset = 2.8 * corner;
  vec2 at = pixel_of(clip) + offset * radius;
  float fade = 1.0;
  bool is_behind = !(clip.w > 0.1);
#endif
  float value = number_at(4 * point + 3);
  vec3 colour = palette_colour(colour_share(is_logarithmic > 0.0 ? log(max(value, 1e-30)) : value));
  // No colour is so dark that its points vanish.
  colour *= max(0.55 / max(max(colour.r, colour.g), max(colour.b, 0.02)), 1.0);
  light = fade * strength * (float(point) < counts.y ? to_linear(colour) : vec3(0.03, 0.035, 0.05));
  gl_Position = is_behind ? vec4(2.0, 2.0, 0.0, 1.0) : vec4(2.0 * at / viewport, 0.0, 1.0);
}
