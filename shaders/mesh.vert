// Places a mesh's vertices, and passes on their values and normals.
#include "vertices.glsl"
layout(location = 0) in vec4 vertex;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec3 vertex_barycentric;
out Corner {
  vec3 position;
  vec3 normal;
  vec3 barycentric;
  float value;
} corner;

void main() {
  corner.position = box_position(vertex);
  corner.normal = vertex_normal;
  corner.barycentric = vertex_barycentric;
  corner.value = vertex.w;
  gl_Position = box_to_clip * vec4(corner.position, 1.0);
}
