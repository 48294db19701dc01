// A WebGL fragment shader. Each uniform that the host does not feed becomes a parameter.
precision highp float;

// @param uTint #ff8a3c The colour of the crests
// @param uBands 9 1 30 Bands from bottom to top
uniform vec3 uTint;
uniform float uBands;
uniform float uTime;

varying vec2 vUv;

void main() {
    float height = vUv.y + 0.06 * sin(vUv.x * 7.0 + uTime) + 0.03 * sin(vUv.x * 17.0 - uTime * 1.3);
    float band = fract(height * uBands);
    gl_FragColor = vec4(mix(vec3(0.06, 0.05, 0.1), uTint, band * band), 1.0);
}
