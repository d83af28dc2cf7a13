// A point's light falls off as a Gaussian.
noperspective in vec2 offset;
flat in vec3 light;
out vec4 pixel;

void main() { pixel = vec4(light * max(exp(-0.5 * dot(offset, offset)) - 0.02, 0.0), 0.0); }
