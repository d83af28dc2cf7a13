// Lights a mesh from over the viewer's shoulder, so that no side of it is ever black.
in vec3 position;
in vec3 smooth_normal;
in float value;
uniform vec3 eye;
uniform vec3 towards_lamp;
out vec4 pixel;

void main() {
#ifdef SMOOTH
  vec3 normal = normalize(smooth_normal);
#else
  vec3 normal = normalize(cross(dFdx(position), dFdy(position)));
#endif
  vec3 to_eye = normalize(eye - position * box_size);
  normal = faceforward(normal, -to_eye, normal);
#ifdef COLOURED
  vec3 colour = isnan(value) ? vec3(0.5, 0.52, 0.57) : palette_colour(colour_fraction(value));
#else
  vec3 colour = gl_FrontFacing ? vec3(0.86, 0.78, 0.64) : vec3(0.42, 0.58, 0.8);
#endif
  float diffuse = 0.16 + 0.14 * dot(normal, to_eye) + 0.75 * max(dot(normal, towards_lamp), 0.0);
  float glint = pow(max(dot(normal, normalize(towards_lamp + to_eye)), 1e-4), 50.0);
  pixel = vec4(to_screen(to_linear(colour) * diffuse + 0.18 * glint), 1.0);
}
