// A ray through a 3D field: a CLOUD, an ISOSURFACE, three SLICES, or the middle LAYER from above.
// With RAYS_ONLY it leaves out the box, which FROM_RAYS then draws around that picture, more finely.
in vec2 uv;
uniform sampler2D rays;
uniform sampler3D volume;
uniform mat4 clip_to_box;
uniform vec3 cells;
uniform float stride;  // The distance between samples, in the units of box_size.
uniform vec3 background;
uniform float opacity;
uniform float edges;
uniform float iso;
uniform vec3 slices;
uniform float gap_fraction;  // What NaN stands for.
out vec4 pixel;

const vec3 solid_colour = vec3(0.5, 0.52, 0.57);

// How far along the colour bar the field lies there. It is below zero in an obstacle.
float fraction_at(vec3 position) {
  float value = textureLod(volume, position, 0.0).r;
  return isnan(value) ? gap_fraction : colour_fraction(value);
}

vec4 transfer(float fraction) {
  return fraction < 0.0 ? vec4(solid_colour, 100.0) : textureLod(palette, vec2((fraction * 255.0 + 0.5) / 256.0, 0.5), 0.0);
}

// Fractions of the colour bar for each unit of the box.
vec3 gradient_at(vec3 position) {
  vec3 step = 0.75 / cells;
  vec3 rise = vec3(fraction_at(position + vec3(step.x, 0, 0)) - fraction_at(position - vec3(step.x, 0, 0)),
                   fraction_at(position + vec3(0, step.y, 0)) - fraction_at(position - vec3(0, step.y, 0)),
                   fraction_at(position + vec3(0, 0, step.z)) - fraction_at(position - vec3(0, 0, step.z)));
  return rise / (2.0 * step * box_size);
}

// The same from the corners of a tetrahedron: four samples for six, and good enough for a haze.
vec3 rough_gradient_at(vec3 position) {
  const vec2 way = vec2(1.0, -1.0);
  vec3 step = 0.5 / cells;
  vec3 rise = way.xyy * fraction_at(position + way.xyy * step) + way.yxy * fraction_at(position + way.yxy * step) +
              way.yyx * fraction_at(position + way.yyx * step) + way.xxx * fraction_at(position + way.xxx * step);
  return rise / (4.0 * step * box_size);
}

// Lit from over the viewer's shoulder, so that no side is ever black.
vec3 lit(vec3 colour, vec3 normal, vec3 to_eye) {
  normal = faceforward(normal, -to_eye, normal);
  vec3 to_lamp = normalize(to_eye + vec3(0.0, 0.0, 0.7) + 0.6 * cross(to_eye, vec3(0, 0, 1)));
  float glint = pow(max(dot(normal, normalize(to_lamp + to_eye)), 1e-4), 40.0);
  return colour * (0.22 + 0.1 * normal.z + 0.9 * max(dot(normal, to_lamp), 0.0)) + 0.22 * glint;
}

// 1 on an edge of the box.
float edge_at(vec3 position) {
  vec3 away = min(position, 1.0 - position) * box_size;
  float second_nearest = max(min(away.x, away.y), min(max(away.x, away.y), away.z));
  return clamp(0.6 * line_scale + 0.7 - second_nearest / max(min(fwidth(second_nearest), 0.006), 1e-6), 0.0, 1.0);
}

vec3 unproject(float depth) {
  vec4 position = clip_to_box * vec4(2.0 * uv - 1.0, depth, 1.0);
  return position.xyz / position.w;
}

void main() {
  vec3 start = unproject(-1.0);
#ifdef LAYER
  bool inside = all(lessThanEqual(abs(start.xy - 0.5), vec2(0.5)));
  pixel = vec4(inside ? transfer(fraction_at(vec3(start.xy, (floor(cells.z / 2.0) + 0.5) / cells.z))).rgb : background, 1.0);
#else
  vec3 to_eye = normalize((start - unproject(1.0)) * box_size);
  vec3 along = -to_eye / box_size;  // In box coordinates, for each unit of the box.
  along += vec3(equal(along, vec3(0.0))) * 1e-9;
  vec3 nears = min(-start / along, (1.0 - start) / along);
  vec3 fars = max(-start / along, (1.0 - start) / along);
  float near = max(max(nears.x, nears.y), nears.z);
  float far = min(min(fars.x, fars.y), fars.z);
  float back_edge = edge_at(start + far * along);
  float front_edge = edge_at(start + near * along);
  float covered = clamp((far - near) / max(min(fwidth(far - near), 0.02), 1e-6), 0.0, 1.0);
  vec3 behind = to_linear(mix(background, solid_colour, (far == fars.z ? 0.13 : (far == fars.x ? 0.08 : 0.05)) + 0.45 * back_edge));

  vec3 light = vec3(0.0);
  float clear = 1.0;  // The fraction of what lies behind that still gets through.
  // Each ray starts at its own offset, which turns the rings of even sampling into a fine grain.
  float jitter = fract(52.98292 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
#if defined(FROM_RAYS)
  vec4 traced = textureLod(rays, uv, 0.0);
  light = to_linear(traced.rgb);
  clear = traced.a;
#elif defined(CLOUD)
  float before = -2.0;
  for (float t = near + jitter * stride; t < far && clear > 0.01; t += stride) {
    vec3 position = start + t * along;
    float fraction = fraction_at(position);
    vec4 matter = transfer(fraction);
    // Most samples lie in still gas, where those for a gradient would be wasted.
    bool is_even = fraction == before;
    before = fraction;
    if (matter.a < 0.004 || (is_even && edges == 1.0 && fraction >= 0.0)) continue;
    vec3 gradient = is_even ? vec3(0.0) : rough_gradient_at(position);
    float steepness = length(gradient);
    // A front is as opaque as its jump is high, however few cells it spans.
    float absorbed = 1.0 - exp(-opacity * matter.a * stride * (fraction < 0.0 ? 10.0 : mix(10.0, 3.0 * steepness, edges)));
    vec3 colour = to_linear(matter.rgb);
    light += clear * absorbed * mix(colour, lit(colour, gradient / max(steepness, 1e-6), to_eye), 0.85 * smoothstep(0.3, 3.0, steepness));
    clear *= 1.0 - absorbed;
  }
#elif defined(ISOSURFACE)
  float before = fraction_at(start + near * along) - iso;
  for (float t = near; t < far && clear > 0.01; t += stride) {
    float next = min(t + stride, far);
    float after = fraction_at(start + next * along) - iso;
    if (before * after < 0.0) {
      vec3 position = start + mix(t, next, before / (before - after)) * along;
      vec3 normal = normalize(gradient_at(position) + 1e-9);
      bool is_solid = min(before, after) < -iso - 0.5;
      // Seen edge on, even a thin sheet is opaque.
      float absorbed = is_solid ? 1.0 : 1.0 - exp(-3.0 * opacity / max(abs(dot(normal, to_eye)), 0.05));
      light += clear * absorbed * lit(to_linear(is_solid ? solid_colour : transfer(iso).rgb), normal, to_eye);
      clear *= 1.0 - absorbed;
    }
    before = after;
  }
#else
  vec3 crossings = (slices - start) / along;
  crossings = mix(vec3(1e9), crossings, equal(crossings, clamp(crossings, near - 1e-4, max(far, near) + 1e-4)));
  float first = min(min(crossings.x, crossings.y), crossings.z);
  if (first < 1e9) {
    light = to_linear(transfer(fraction_at(start + first * along)).rgb) * (first == crossings.z ? 1.0 : (first == crossings.x ? 0.72 : 0.86));
    clear = 0.0;
  }
#endif
#ifdef RAYS_ONLY
  pixel = vec4(to_screen(light), clear);
#else
  vec3 colour = mix(to_screen(light + clear * behind), solid_colour, 0.4 * front_edge);
  pixel = vec4(mix(background, colour, covered), 1.0);
#endif
#endif
}
