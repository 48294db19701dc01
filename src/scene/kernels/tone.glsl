// Set for an output that holds light, and not what a screen shows.
bool keepsLight = false;

// Nearly straight in the shadows, and never quite white.
vec3 toneMapped(vec3 light) { return 1.0 - exp(-light * (1.0 + 0.35 * light)); }

vec3 encodedAsSrgb(vec3 color) {
    return mix(color * 12.92, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, greaterThan(color, vec3(0.0031308)));
}
