// Lights a mesh from over the viewer's shoulder, so that no side of it is ever black, and draws its edges.
in Corner {
  vec3 position;
  vec3 normal;
  vec3 barycentric;
  float value;
} corner;
uniform vec3 eye;
uniform vec3 towards_lamp;
uniform vec3 upwards;
uniform vec3 accent;
out vec4 pixel;

// The outside and the inside of each part.
const vec3 outsides[4] = vec3[](vec3(0.86, 0.78, 0.64), vec3(0.36, 0.72, 0.7), vec3(0.86, 0.52, 0.56), vec3(0.66, 0.68, 0.74));
const vec3 insides[4] = vec3[](vec3(0.42, 0.58, 0.8), vec3(0.56, 0.46, 0.8), vec3(0.5, 0.66, 0.42), vec3(0.44, 0.46, 0.52));

vec3 surface_colour() {
#if defined(COLOURED)
  return isnan(corner.value) ? vec3(0.5, 0.52, 0.57) : palette_colour(colour_fraction(corner.value));
#elif defined(HIGHLIGHTS)
  if (corner.value > 0.5) return mix(accent, vec3(0.75, 0.16, 0.1), clamp(corner.value - 1.0, 0.0, 1.0));
  return gl_FrontFacing ? vec3(0.7, 0.75, 0.82) : insides[0];
#elif defined(PARTS)
  int part = clamp(int(round(corner.value)), 0, 3);
  return gl_FrontFacing ? outsides[part] : insides[part];
#else
  return gl_FrontFacing ? outsides[0] : insides[0];
#endif
}

// How much of this pixel an edge covers. Edges that would fill a small triangle fade out.
float edge_cover() {
  vec3 across = dFdx(corner.barycentric);
  vec3 up = dFdy(corner.barycentric);
  vec3 heights = inversesqrt(max(across * across + up * up, 1e-12));  // The triangle's, in pixels.
  vec3 from_edges = corner.barycentric * heights;
  float nearest = min(from_edges.x, min(from_edges.y, from_edges.z));
  float size = max(heights.x, max(heights.y, heights.z)) / line_scale;
  return clamp(0.45 * line_scale + 0.5 - nearest, 0.0, 1.0) * smoothstep(1.5, 9.0, size);
}

void main() {
  vec3 normal = normalize(cross(dFdx(corner.position), dFdy(corner.position)));
  vec3 to_eye = normalize(eye - corner.position * box_size);
  normal = faceforward(normal, -to_eye, normal);
#ifdef SMOOTH
  // It is turned to the triangle's own side. Turned to the eye, it would flip near an outline.
  if (dot(corner.normal, corner.normal) > 1e-12) normal = normalize(faceforward(corner.normal, -normal, corner.normal));
#endif
  float facing = clamp(dot(normal, to_eye), 0.0, 1.0);
  float sky = 0.5 + 0.5 * dot(normal, upwards);
  vec3 light = vec3(0.09, 0.1, 0.125) * (1.0 + sky) + 0.14 * facing + vec3(0.78, 0.75, 0.7) * max(dot(normal, towards_lamp), 0.0);
  float glint = pow(max(dot(normal, normalize(towards_lamp + to_eye)), 1e-4), 50.0);
  vec3 colour = to_screen(to_linear(surface_colour()) * light + 0.16 * glint + 0.03 * pow(1.0 - facing, 4.0));
#ifdef EDGES
  colour = mix(colour, vec3(0.05, 0.06, 0.1), 0.8 * edge_cover());
#endif
  pixel = vec4(colour, 1.0);
}
