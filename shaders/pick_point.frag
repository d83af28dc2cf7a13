// Writes a point's number, plus one, as a colour. The depth test keeps the point nearest to this pixel.
noperspective in vec2 offset;
flat in int point;
out vec4 pixel;

void main() {
  gl_FragDepth = length(offset) / 2.8;
  pixel = vec4(ivec4(point + 1) >> ivec4(0, 8, 16, 24) & 255) / 255.0;
}
