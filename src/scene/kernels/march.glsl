// Sphere tracing that can be put down and taken up again, on either side of the surface. Each step is as long as the
// field's slope suggests, and is taken back if its sphere does not meet the last (Bán and Valasek, 2023).

const uint marching = 0u;
const uint metShape = 1u;
const uint metGround = 2u;
const uint metNothing = 3u;

struct March {
    vec3 origin;
    vec3 direction;
    // 1 outside the shapes, -1 inside them, and 0 until that is known.
    float side;
    float t;
    // The ray is clear up to lastT + lastDistance.
    float lastT;
    float lastDistance;
    float end;
    // Where the ground or nothing is met, if no shape is.
    float farthest;
    uint fallback;
    int stepsLeft;
    uint state;
};

// Far from the origin, rounding is coarser than `nearEnough`.
float gapAt(const vec3 p) { return max(nearEnough, 2e-6 * length(p)); }

March beginMarch(const vec3 origin, const vec3 direction, const float side, const float limit) {
    float toGround = side < 0.0 ? missed : groundDistance(Ray(origin, direction, vec2(0.0)));
    float farthest = min(toGround, limit);
    uint fallback = toGround < limit ? metGround : metNothing;
    vec2 span = spanInExtent(origin, direction);
    float end = min(span.y, farthest);
    bool isClear = !(span.x < end);
    return March(origin, direction, side, isClear ? farthest : span.x, span.x, 0.0, end, farthest, fallback, stepLimit(),
                 isClear ? fallback : marching);
}

void stepMarch(inout March march) {
    vec3 p = march.origin + march.direction * march.t;
    float distance = map(p);
    if (march.side == 0.0) march.side = distance < 0.0 ? -1.0 : 1.0;
    bool isFilm = isOnFilm(distance);
    distance *= march.side;
    float taken = march.t - march.lastT;
    float least = max(nearEnough * extent.tightness, 1e-6 * (march.t + length(p)));
    float slope = taken > 0.0 ? clamp((distance - march.lastDistance) / taken, -1.0, 0.7) : -1.0;
    // A ray that skims a surface must come nearer than one that heads for it, or shapes would look swollen.
    float approach = max(-slope, 0.15);
    if (--march.stepsLeft < 0) {
        march.state = metShape;
    } else if (taken > march.lastDistance + max(distance, 0.0) + least) {
        march.t = march.lastT += march.lastDistance;
        march.lastDistance = 0.0;
    } else if (distance < (isFilm ? 0.0 : least * approach)) {
        march.t += max(distance, -least) / approach;
        march.state = metShape;
    } else if (march.t + distance >= march.end) {
        march.t = march.farthest;
        march.state = march.fallback;
    } else {
        march.lastT = march.t;
        march.lastDistance = isFilm ? max(distance, least) : distance;
        march.t = min(march.t + march.lastDistance * (1.0 + 0.8 * (1.0 + slope) / (1.0 - slope)), march.end);
    }
}
