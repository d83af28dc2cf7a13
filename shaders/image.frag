// An image in its own colours, over the background where it is transparent. Or a field, in those of the
// colour bar, with the background where it has no value.
in vec2 uv;
uniform sampler2D image;
uniform mat4 clip_to_box;
uniform vec3 background;
uniform float top;  // The box's y at the image's first row, which is its top one; a field's is its lowest.
out vec4 pixel;

void main() {
  vec2 position = (clip_to_box * vec4(2.0 * uv - 1.0, 0.0, 1.0)).xy;
  vec2 at = vec2(position.x, abs(position.y - top));
  vec4 colour = texture(image, at);
#ifdef PIXELATED
  ivec2 size = textureSize(image, 0);
  if (fwidth(at.x * float(size.x)) < 1.0) colour = texelFetch(image, clamp(ivec2(at * vec2(size)), ivec2(0), size - 1), 0);
#endif
#ifdef FIELD
  ivec2 size = textureSize(image, 0);
  float value = texelFetch(image, clamp(ivec2(at * vec2(size)), ivec2(0), size - 1), 0).r;
  colour = isnan(value) ? vec4(0.0) : vec4(palette_colour(colour_fraction(value)), 1.0);
#endif
  bool inside = all(lessThanEqual(abs(position - 0.5), vec2(0.5)));
  pixel = vec4(mix(background, colour.rgb, inside ? colour.a : 0.0), 1.0);
}
