// As in gl-transitions. Give it pictures with --input from=a.png --input to=b.png.

// @param slats 8 1 40 Slats across the picture
uniform float slats;

vec4 transition(vec2 uv) {
    float turn = 0.5 * fract(uv.x * slats) + 0.4 * uv.x;
    return mix(getFromColor(uv), getToColor(uv), smoothstep(turn, turn + 0.1, progress));
}
