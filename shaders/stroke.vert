// A quad on the screen around each piece of a line. A dot is a piece with no length.
layout(location = 0) in vec4 ends;
layout(location = 1) in vec4 colour_and_radius;
layout(location = 2) in vec4 heights;
uniform sampler2D ground_relief;
uniform vec2 viewport;
uniform float draped;
uniform float clipped;  // Whether pieces beyond the floor of the box are left out.
uniform float rim;
uniform float opacity;
noperspective out vec2 offset;  // Pixels along and across, from the piece's middle.
flat out vec2 shape;            // Half its length, and its radius.
flat out vec4 colour;

vec3 on_screen(vec2 uv, float height) {
  if (draped > 0.0) height = textureLod(ground_relief, uv, 0.0).w;
  vec4 clip = box_to_clip * vec4(uv, height, 1.0);
  return vec3(clip.xy * viewport / 2.0, clip.z) / clip.w;
}

void main() {
  vec3 from = on_screen(ends.xy, heights.x);
  vec3 to = on_screen(ends.zw, heights.y);
  float length_in_pixels = distance(from.xy, to.xy);
  vec2 along = length_in_pixels > 1e-3 ? (to.xy - from.xy) / length_in_pixels : vec2(1, 0);
  float radius = colour_and_radius.w;
  shape = vec2(length_in_pixels / 2.0, (radius + rim * min(radius, 1.2)) * line_scale);
  colour = rim > 0.0 ? vec4(0.03, 0.04, 0.07, min(0.5 * radius, 0.8)) : vec4(colour_and_radius.rgb, 1.0);
  colour.a *= opacity;
  vec2 middle = (ends.xy + ends.zw) / 2.0;
  if (clipped > 0.0 && any(greaterThan(abs(middle - 0.5), vec2(0.501)))) colour.a = 0.0;

  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  offset = corner * (vec2(shape.x, 0.0) + shape.y + 1.0);
  vec2 at = (from.xy + to.xy) / 2.0 + offset.x * along + offset.y * vec2(-along.y, along.x);
  // Pulled towards the eye, so that the slope it lies on does not hide half of it.
  float depth = draped > 0.0 ? min(from.z, to.z) - 0.002 : (corner.x < 0.0 ? from.z : to.z) - 0.0006;
  gl_Position = vec4(2.0 * at / viewport, depth, 1.0);
}
