// Takes the vertices of Points and Meshes into the view's box.
uniform vec3 vertex_scale;
uniform vec3 vertex_offset;

vec3 box_position(vec4 vertex) { return vertex.xyz * vertex_scale + vertex_offset; }
