uniform vec2 quads;
out vec3 place;

void main() {
  int across = int(quads.x) + 1;
  place = vec3(vec2(gl_VertexID % across, gl_VertexID / across) / quads, 0.5);
#ifdef RAISED
  place.z = textureLod(ground_relief, place.xy, 0.0).w;
#endif
  gl_Position = place_to_clip * vec4(place, 1.0);
}
