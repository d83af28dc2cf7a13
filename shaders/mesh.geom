// Tells each pixel what only its whole triangle knows: where its edges are, and whether it is highlighted.
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
in Corner {
  vec3 position;
  vec3 normal;
  vec3 barycentric;
  float value;
} corners[];
out Corner {
  vec3 position;
  vec3 normal;
  vec3 barycentric;
  float value;
} corner;

void main() {
  for (int i = 0; i < 3; ++i) {
    corner.position = corners[i].position;
    corner.normal = corners[i].normal;
#ifdef GIVEN_BARYCENTRIC
    corner.barycentric = corners[i].barycentric;
#else
    corner.barycentric = vec3(equal(ivec3(i), ivec3(0, 1, 2)));
#endif
    corner.value = corners[i].value;
#ifdef HIGHLIGHTS
    // The marked vertex gets 2, and the rest of its triangles 1.
    bool is_marked = max(corners[0].value, max(corners[1].value, corners[2].value)) > 0.0;
    corner.value = float(is_marked) + float(corners[i].value > 0.0);
#endif
    gl_Position = gl_in[i].gl_Position;
    EmitVertex();
  }
}
