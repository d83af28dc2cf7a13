// Turns the points' summed light into screen colours, and adds a halo made from that light's mipmaps.
in vec2 uv;
uniform sampler2D light;
uniform vec3 background;
out vec4 pixel;

// Four taps between texels hide the square shape of a coarse level.
vec3 blurred(float lod) {
  vec2 step = 0.7 * exp2(lod) / vec2(textureSize(light, 0));
  return (textureLod(light, uv + step, lod).rgb + textureLod(light, uv - step, lod).rgb +
          textureLod(light, uv + vec2(step.x, -step.y), lod).rgb + textureLod(light, uv - vec2(step.x, -step.y), lod).rgb) / 4.0;
}

void main() {
  float finest = 1.5 + log2(max(line_scale, 1.0));
  vec3 sum = textureLod(light, uv, 0.0).rgb + 0.2 * blurred(finest + 0.5) + 0.14 * blurred(finest + 2.5);
  // Colours keep their hue as they brighten, and only the brightest spill into white.
  float peak = max(max(sum.r, sum.g), max(sum.b, 1e-6));
  vec3 colour = mix(sum / peak, vec3(1.0), peak / (peak + 9.0)) * peak / (peak + 0.7);
  pixel = vec4(to_screen(to_linear(background) + colour), 1.0);
}
