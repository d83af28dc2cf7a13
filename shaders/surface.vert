// A vertex of a regular grid finds its position from its number, and its height in the relief.
uniform sampler2D ground_relief;
uniform vec2 quads;
out vec3 position;

void main() {
  int across = int(quads.x) + 1;
  position = vec3(vec2(gl_VertexID % across, gl_VertexID / across) / quads, 0.5);
#ifdef RAISED
  position.z = textureLod(ground_relief, position.xy, 0.0).w;
#endif
  gl_Position = box_to_clip * vec4(position, 1.0);
}
