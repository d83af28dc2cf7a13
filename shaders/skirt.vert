// The skirt: the four sides of the slab under a surface, an instance each, from its edge down to the base.
uniform sampler2D ground_relief;
uniform vec2 quads;
uniform float base;
out vec3 position;
flat out vec2 outward;

void main() {
  bool along_x = gl_InstanceID < 2;
  float far_side = float(gl_InstanceID & 1);
  float along = min(float(gl_VertexID >> 1) / (along_x ? quads.x : quads.y), 1.0);
  position.xy = along_x ? vec2(along, far_side) : vec2(far_side, along);
  position.z = (gl_VertexID & 1) == 0 ? textureLod(ground_relief, position.xy, 0.0).w : base;
  outward = (2.0 * far_side - 1.0) * (along_x ? vec2(0, 1) : vec2(1, 0));
  gl_Position = box_to_clip * vec4(position, 1.0);
}
