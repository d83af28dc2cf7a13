// What the shaders of a surface's four sides share.
in vec3 position;
flat in vec2 outward;
uniform sampler2D ground_relief;
uniform float base;
out vec4 pixel;

float top_height() { return texture(ground_relief, position.xy).w; }
float fraction_up(float top) { return clamp((position.z - base) / max(top - base, 1e-3), 0.0, 1.0); }
vec4 in_sunlight(vec3 colour) { return vec4(colour * (0.92 + 0.3 * dot(outward, towards_sun.xy)), 1.0); }
