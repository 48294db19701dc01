// The editor's section plane, and its marks on thin places.

// Starts the ray where it has passed what is cut away, and returns how far that is.
float skipSection(inout Ray ray) {
    float beyond = dot(ray.origin, section.xyz) - section.w;
    float approach = -dot(ray.direction, section.xyz);
    if (beyond <= 0.0) return 0.0;
    if (approach < 1e-6) return missed;
    float t = beyond / approach;
    ray.origin += ray.direction * t;
    ray.spread.x = pixelRadius(ray, t);
    return t;
}

// A cut face has the colour of its solid, with stripes.
vec3 sectionColor(const Surface surface, const vec2 pixel) {
    return (0.1 + 0.75 * surface.color.rgb) * (fract((pixel.x + pixel.y) / 9.0) < 0.25 ? 0.55 : 1.0);
}

// Whether the line from p along `direction` leaves its side of the surface within the limit. `side` is -1 for a wall
// and 1 for a gap.
bool isThin(const vec3 p, const vec3 direction, const float side) {
    float t = 0.02 * thinLimit;
    for (int count = 0; count < 16; ++count) {
        float distance = side * map(p + direction * t);
        if (distance < 0.0) return true;
        if (t + distance >= 0.995 * thinLimit) break;
        t = min(t + max(distance, thinLimit / 12.0), 0.995 * thinLimit);
    }
    return false;
}

// Red for a thin wall, and blue for a narrow gap.
vec3 withThinMarks(vec3 color, vec3 p, const float width) {
    vec3 gradient = gradientAt(p, min(width, 0.01 * thinLimit));
    vec3 normal = directionOf(gradient);
    p -= normal * map(p) / max(length(gradient), extent.tightness);
    for (float side = 1.0; side >= -1.0; side -= 2.0) {
        if (isThin(p, normal * side, side)) color = mix(color, side < 0.0 ? vec3(1.0, 0.02, 0.02) : vec3(0.02, 0.25, 1.0), 0.8);
    }
    return color;
}
