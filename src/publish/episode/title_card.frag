// Kiln's title card: heat rises from below, and the lettering catches from left to right.
// @length 3

uniform sampler2D title;
uniform vec2 u_resolution;
uniform float u_time;

// Whole numbers give the same value on every device.
float corner(ivec2 cell) {
    uint bits = uint(cell.x) * 0x9e3779b1u ^ uint(cell.y) * 0x85ebca77u;
    bits = (bits ^ bits >> 15) * 0xc2b2ae3du;
    return float(bits >> 16) / 65535.0;
}

float haze(vec2 p) {
    ivec2 cell = ivec2(floor(p));
    vec2 f = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(corner(cell), corner(cell + ivec2(1, 0)), f.x),
               mix(corner(cell + ivec2(0, 1)), corner(cell + 1), f.x), f.y);
}

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    vec2 p = (gl_FragCoord.xy - 0.5 * u_resolution) / u_resolution.y;
    float rise = 0.6 * u_time;
    float flicker = 0.65 * haze(vec2(3.0 * p.x, 2.0 * p.y - rise)) + 0.35 * haze(vec2(7.0 * p.x, 4.0 * p.y - 2.0 * rise));
    float heat = smoothstep(0.0, 1.0, u_time) * (0.45 + 0.75 * flicker) * exp(-4.2 * uv.y - 0.9 * p.x * p.x);
    vec3 color = 1.0 - exp(-vec3(2.6 * heat, 1.3 * heat * heat + 0.25 * heat, 0.5 * heat * heat * heat + 0.08 * heat));

    vec4 letters = texture2D(title, uv);
    float caught = clamp(2.2 * u_time - 0.3 - 1.3 * uv.x - 0.4 * flicker, 0.0, 1.0);
    vec3 glowing = letters.rgb * mix(vec3(1.0, 0.3, 0.05), vec3(1.0), caught * caught);
    gl_FragColor = vec4(mix(color, glowing, letters.a * smoothstep(0.0, 0.6, caught)), 1.0);
}
