// Rays and normals in map().

struct Ray {
    vec3 origin;
    vec3 direction;
    // Half a pixel's width at the origin, and its growth with distance.
    vec2 spread;
};

const float missed = 1e30;

float pixelRadius(Ray ray, float t) { return ray.spread.x + ray.spread.y * t; }

// Where a ray enters and leaves the scene's extent.
vec2 spanInExtent(vec3 origin, vec3 direction) {
    vec3 inverse = 1.0 / mix(direction, vec3(1e-12), lessThan(abs(direction), vec3(1e-12)));
    vec3 toLow = (extent.low - origin) * inverse;
    vec3 toHigh = (extent.high - origin) * inverse;
    vec3 enters = min(toLow, toHigh);
    vec3 leaves = max(toLow, toHigh);
    return vec2(max(max(enters.x, enters.y), max(enters.z, 0.0)), min(min(leaves.x, leaves.y), leaves.z));
}

// A squashed shape understates its distance, so rays must come closer and may take more steps.
int stepLimit() { return int(min(400.0 / extent.tightness, 8000.0)); }

// How far the surface is along a ray, up to `farthest`.
float trace(Ray ray, float farthest) {
    vec2 span = spanInExtent(ray.origin, ray.direction);
    float end = min(span.y, farthest);
    float t = span.x;
    for (int count = stepLimit(); count > 0 && t < end; --count) {
        float distance = map(ray.origin + ray.direction * t);
        t += distance;
        float least = max(min(0.5 * pixelRadius(ray, t), 0.1 * extent.reach) * extent.tightness, 2e-7 * t);
        if (distance >= least) continue;
        if (distance < 0.0 || !isOnFilm(distance)) break;
        t += least;
    }
    return t < end ? max(t, 0.0) : missed;
}

// From the corners of a tetrahedron, so it is finite on axes, edges and apexes too.
vec3 gradientAt(vec3 p, float width) {
    // Too small a step would be lost in rounding p.
    float step = min(max(width, 2e-5 * length(p)), 0.3 * innerReach * extent.reach);
    vec3 sum = vec3(0.0);
    for (int corner = 0; corner < 4; ++corner) {
        vec3 direction = vec3(ivec3(corner, corner >> 1, corner ^ (corner >> 1) ^ 1) & 1) * 2.0 - 1.0;
        sum += direction * map(p + direction * step);
    }
    return sum / (4.0 * step);
}

vec3 directionOf(vec3 gradient) { return dot(gradient, gradient) > 1e-20 ? normalize(gradient) : vec3(0.0, 1.0, 0.0); }
