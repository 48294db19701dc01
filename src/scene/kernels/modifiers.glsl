// Threads, chamfered edges, and the warps of scene/shapes/warps.h.

// A shape's first row holds its chamfer and the number of its warps. Those follow, the outermost first.
layout(binding = 27) readonly buffer Modifiers { vec4 modifierRows[]; };

const int maxWarps = 8;
const int rowsInWarp = 7;
const float warpTaper = 0.0;
const float warpTwist = 1.0;
const float halfTurn = 3.14159265;

// The ISO metric profile, right-handed. The sizes are its major radius, half its height, its pitch, and how far its
// surface is moved outwards.
float threadDistance(const vec3 p, const vec4 sizes) {
    float pitch = sizes.z;
    float beyondCrest = length(p.xz) - sizes.x;
    float turns = p.y / pitch - atan(p.x, p.z + 1e-20) / (2.0 * halfTurn);
    float flank = 0.8660254 * pitch * (abs(turns - round(turns)) - 0.0625) + 0.5 * beyondCrest;
    // The helix steepens the flank, and most at the least radius at which the flank counts.
    float steepness = length(vec2(1.0, pitch / (2.0 * halfTurn * (sizes.x - 1.2 * pitch))));
    float side = (max(beyondCrest, min(beyondCrest + 0.5412659 * pitch, flank)) - sizes.w) / steepness;
    float hull = cornerDistance(vec3(beyondCrest - sizes.w, abs(p.y) - sizes.y, -1e30));
    return max(side, hull);
}

// To the plane that cuts the edge between two faces, `width` back along each. `heights` are above those faces, and
// `cosine` is between their normals.
float bevelDistance(const vec2 heights, const float cosine, const float width) {
    return (heights.x + heights.y + width * sqrt(1.0 - cosine * cosine)) / sqrt(2.0 + 2.0 * cosine);
}

// For faces that meet at right angles.
float squareBevels(const vec3 heights, const float width) {
    return (max(heights.x + heights.y, max(heights.y + heights.z, heights.z + heights.x)) + width) * 0.70710678;
}

// For a pyramid or a cone. `from` is how far out the point is along X and Z, or twice its radius.
float pointedBevels(const vec3 from, const vec4 sizes, const float width, const bool hasRidges) {
    vec2 side = normalize(vec2(2.0 * sizes.y, sizes.x));
    vec2 front = normalize(vec2(2.0 * sizes.y, sizes.z));
    float down = from.y - sizes.y;
    vec3 heights = vec3(dot(vec2(from.x, down), side), -from.y - sizes.y, dot(vec2(from.z, down), front)) - sizes.w;
    float base = max(bevelDistance(heights.xy, -side.y, width), bevelDistance(heights.zy, -front.y, width));
    return hasRidges ? max(base, bevelDistance(heights.xz, side.y * front.y, width)) : base;
}

// How a distance that was measured inside a warp becomes one outside it.
struct Unwarping {
    float factor;
    vec2 limits;
    float toCutOff;
};

// The rows of a warp: the middle of its box, and its kind; half the box's size, and one over its Lipschitz bound; its
// bottom, height and rate, and the scale of what is inside it; numbers of its kind; then a matrix to the next space.
Unwarping undoWarp(const int row, inout vec3 p) {
    vec4 middle = modifierRows[row];
    vec4 box = modifierRows[row + 1];
    vec4 span = modifierRows[row + 2];
    vec4 own = modifierRows[row + 3];
    float rate = span.z;
    Unwarping result = Unwarping(span.w * box.w, vec2(-1e30, 1e30), 0.0);
    vec3 scale = vec3(1.0);
    if (middle.w == warpTaper) scale.xz = vec2(max(1.0 - rate * clamp(p.y - span.x, 0.0, span.y), 1e-4));
    result.toCutOff = cornerDistance(abs(p - middle.xyz * scale) - box.xyz * scale);
    vec3 q = clamp(p / scale, middle.xyz - box.xyz, middle.xyz + box.xyz);
    if (middle.w == warpTaper) {
        result = Unwarping(result.factor * scale.x, vec2(-own.x, own.x) * (box.w * scale.x), result.toCutOff * box.w);
    } else if (middle.w == warpTwist) {
        float angle = rate * (q.y - span.x);
        q.xz = cos(angle) * q.xz + sin(angle) * vec2(-q.z, q.x);
    } else {
        float curvature = abs(rate);
        vec2 place = vec2(q.x * sign(rate), q.y - span.x);
        vec2 fromCentre = vec2(1.0 - curvature * place.x, curvature * place.y);
        float radius = length(fromCentre);
        float angle = atan(fromCentre.y, fromCentre.x + 1e-20);
        if (angle < own.z - halfTurn) angle += 2.0 * halfTurn;
        // In this form a slight bend, whose centre is far away, loses no precision.
        float inwards = (2.0 * place.x - curvature * dot(place, place)) / (1.0 + radius);
        float toJump = radius / curvature * sin(min(halfTurn - abs(angle - own.z), 0.5 * halfTurn));
        result.limits = own.y + vec2(-1.0, 1.0) * max(min(own.x - inwards, toJump), 0.0);
        q.xy = vec2(inwards * sign(rate), span.x + angle / curvature);
    }
    vec4 point = vec4(q, 1.0);
    p = vec3(dot(modifierRows[row + 4], point), dot(modifierRows[row + 5], point), dot(modifierRows[row + 6], point));
    return result;
}

float redoWarp(const Unwarping warp, const float distance) {
    float known = clamp(distance * warp.factor, warp.limits.x, warp.limits.y);
    return warp.toCutOff > 0.0 ? length(vec2(warp.toCutOff, max(known, 0.0))) : max(known, warp.toCutOff);
}
