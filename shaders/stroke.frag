// A capsule round a piece of a line, with an edge that fades over one pixel.
noperspective in vec2 offset;
flat in vec2 shape;
flat in vec4 colour;
out vec4 pixel;

void main() {
  float from_spine = length(vec2(max(abs(offset.x) - shape.x, 0.0), offset.y));
  pixel = vec4(colour.rgb, colour.a * clamp(shape.y + 0.5 - from_spine, 0.0, 1.0));
}
