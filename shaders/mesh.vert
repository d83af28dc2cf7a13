// Places a mesh's vertices, and passes on their values and normals.
#include "vertices.glsl"
layout(location = 0) in vec4 vertex;
layout(location = 1) in vec3 vertex_normal;
out vec3 position;
out vec3 smooth_normal;
out float value;

void main() {
  position = box_position(vertex);
  smooth_normal = vertex_normal;
  value = vertex.w;
  gl_Position = box_to_clip * vec4(position, 1.0);
}
