// A quad round each point; or with TRAILS, along each piece of a trail. Each quad is one instance.
#include "vertices.glsl"
layout(location = 0) in vec4 vertex;
layout(location = 1) in vec4 older;  // In a trail, the vertex after it.
uniform float lit_count;
uniform float trail_length;  // In vertices.
uniform vec2 viewport;
uniform float radius;  // The standard deviation of a point's light, in pixels.
uniform float strength;
noperspective out vec2 offset;  // From the quad's centre, in radii.
flat out vec3 light;
flat out int point;

vec4 clip_of(vec4 which) { return box_to_clip * vec4(box_position(which), 1.0); }
vec2 pixel_of(vec4 clip) { return clip.xy / clip.w * viewport / 2.0; }

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  vec4 from = clip_of(vertex);
#ifdef TRAILS
  point = gl_InstanceID / int(trail_length);
  float age = float(gl_InstanceID % int(trail_length)) / (trail_length - 1.0);
  vec4 to = clip_of(older);
  vec2 along = pixel_of(to) - pixel_of(from);
  offset = vec2(0.0, 2.5 * corner.y);
  vec2 at = pixel_of(corner.x < 0.0 ? from : to) + offset.y * radius * vec2(-along.y, along.x) / max(length(along), 1e-6);
  float fade = pow(max(1.0 - age, 1e-6), 1.5);
  // The last vertex of one trail must not be joined to the first of the next.
  bool is_hidden = age > 0.99999 || !(min(from.w, to.w) > 0.1);
#else
  point = gl_InstanceID;
  offset = 2.8 * corner;
  vec2 at = pixel_of(from) + offset * radius;
  float fade = 1.0;
  bool is_hidden = !(from.w > 0.1);
#endif
  vec3 colour = palette_colour(colour_fraction(vertex.w));
  // No colour is so dark that its points vanish.
  colour *= max(0.55 / max(max(colour.r, colour.g), max(colour.b, 0.02)), 1.0);
  light = fade * strength * (float(point) < lit_count ? to_linear(colour) : vec3(0.03, 0.035, 0.05));
  gl_Position = is_hidden ? vec4(2.0, 2.0, 0.0, 1.0) : vec4(2.0 * at / viewport, 0.0, 1.0);
}
