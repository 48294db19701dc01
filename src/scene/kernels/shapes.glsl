// Distances to shapes in their own space, and the ways to join them. Each is exact or a lower bound, and changes no
// faster than the point moves. `sizes.w` is the rounding.

float cornerDistance(vec3 beyond) {
    return length(max(beyond, 0.0)) + min(max(beyond.x, max(beyond.y, beyond.z)), 0.0);
}

// From the sides of a box of half-size sizes.xyz.
vec3 beyondBox(vec3 p, vec4 sizes) { return abs(p) - sizes.xyz; }

// From the sides of a rectangle of half-size sizes.xy that is swept round Y at the radius sizes.z.
vec3 beyondRing(vec3 p, vec4 sizes) { return vec3(abs(vec2(length(p.xz) - sizes.z, p.y)) - sizes.xy, -1e30); }

float boxDistance(vec3 p, vec4 sizes) { return cornerDistance(beyondBox(p, sizes)) - sizes.w; }
float ringDistance(vec3 p, vec4 sizes) { return cornerDistance(beyondRing(p, sizes)) - sizes.w; }

// To the segment from the origin to `end`.
float segmentSquared(vec2 p, vec2 end) {
    vec2 away = p - end * clamp(dot(p, end) / max(dot(end, end), 1e-30), 0.0, 1.0);
    return dot(away, away);
}

float coneDistance(vec3 p, vec4 sizes) {
    vec2 fromApex = vec2(length(p.xz), sizes.y - p.y);
    vec2 rim = vec2(sizes.x, 2.0 * sizes.y);
    float squared = min(segmentSquared(fromApex, rim), segmentSquared(fromApex - rim, vec2(-rim.x, 0.0)));
    bool isInside = fromApex.y < rim.y && fromApex.x * rim.y < fromApex.y * rim.x;
    return (isInside ? -sqrt(squared) : sqrt(squared)) - sizes.w;
}

// The height above one face of a pyramid, and the square of the distance to it. Both vectors are from the apex:
// outwards, down, and along the face's lower edge.
vec2 pyramidFace(vec3 p, vec3 corner) {
    float slant = length(corner.xy);
    vec2 down = corner.xy / slant;
    float above = p.x * down.y - p.y * down.x;
    vec2 onFace = vec2(dot(p.xy, down), p.z);
    vec2 end = vec2(slant, corner.z);
    bool isOver = onFace.x <= end.x && onFace.y * end.x <= onFace.x * end.y;
    float aside = min(segmentSquared(onFace, end), segmentSquared(onFace - end, vec2(0.0, -end.y)));
    return vec2(above, above * above + (isOver ? 0.0 : aside));
}

float pyramidDistance(vec3 p, vec4 sizes) {
    vec3 fromApex = vec3(abs(p.x), sizes.y - p.y, abs(p.z));
    vec3 corner = vec3(sizes.x, 2.0 * sizes.y, sizes.z);
    vec2 side = pyramidFace(fromApex, corner);
    vec2 front = pyramidFace(fromApex.zyx, corner.zyx);
    vec3 pastBase = fromApex - corner;
    pastBase.xz = max(pastBase.xz, 0.0);
    float depth = max(pastBase.y, max(side.x, front.x));
    return (depth < 0.0 ? depth : sqrt(min(dot(pastBase, pastBase), min(side.y, front.y)))) - sizes.w;
}

// Of sizes.y points from number sizes.x, by the even-odd rule. An edge on the axis of a revolved one is no surface.
float polygonDistance(vec2 p, vec4 sizes, bool isRevolved) {
    int first = int(sizes.x);
    int end = first + int(sizes.y);
    vec2 from = polygonPoint(end - 1);
    float squared = 1e30;
    bool isInside = false;
    for (int index = first; index < end; ++index) {
        vec2 to = polygonPoint(index);
        vec2 edge = to - from;
        vec2 offset = p - from;
        if (!isRevolved || from.x + to.x > 0.0) squared = min(squared, segmentSquared(offset, edge));
        bool isLeftOfEdge = (edge.x * offset.y - edge.y * offset.x) * edge.y > 0.0;
        if ((from.y > p.y) != (to.y > p.y) && isLeftOfEdge) isInside = !isInside;
        from = to;
    }
    return isInside ? -sqrt(squared) : sqrt(squared);
}

float extrudeDistance(vec3 p, vec4 sizes) {
    return cornerDistance(vec3(polygonDistance(p.xz, sizes, false), abs(p.y) - sizes.z, -1e30)) - sizes.w;
}

float revolveDistance(vec3 p, vec4 sizes) { return polygonDistance(vec2(length(p.xz), p.y), sizes, true) - sizes.w; }

// A user's function, cut off at its bounds. `measured` is its value at the point within them that is nearest to p.
float boundedDistance(vec3 p, vec4 sizes, float measured) {
    float toBounds = cornerDistance(beyondBox(p, sizes));
    // NaN is a little way inside. Zero would be solid to a ray and empty to a mesh.
    float known = isnan(measured) ? -0.1 * min(sizes.x, min(sizes.y, sizes.z)) : clamp(measured, -1e15, 1e15);
    // An unsigned function is zero throughout its solid.
    if (known == 0.0) known = -1e-20;
    return (toBounds > 0.0 ? length(vec2(toBounds, max(known, 0.0))) : max(known, toBounds)) - sizes.w;
}

// Leaves a wall inside the surface.
float hollow(float distance, float wall) { return wall > 0.0 ? max(distance, -distance - wall) : distance; }

// As kiln::scene::Op.
const uint opAdd = 0u;
const uint opSubtract = 1u;
const uint opIntersect = 2u;
const uint opPaint = 3u;

// Every operation but painting is a smooth minimum of its operands times these signs, and then times the first sign again.
vec2 signsOf(uint op) { return vec2(op == opAdd ? 1.0 : -1.0, op == opIntersect ? -1.0 : 1.0); }

// Where a void ends flush with a solid, or two solids just touch, the field falls to zero without changing sign: a film
// of no thickness, which rays must pass. Near one, the operands of a join are opposite, and this is the join's result.
float filmDistance = 1e30;

// Of what map() has just returned.
bool isOnFilm(float distance) { return distance == filmDistance; }

// A negative blend is a chamfer.
float join(float a, float b, uint op, float blend) {
    if (op == opPaint) return a;
    vec2 signs = signsOf(op);
    vec2 rivals = vec2(a, b) * signs;
    float overlap = max(abs(blend) - abs(rivals.x - rivals.y), 0.0);
    float dip = blend < 0.0 ? 0.5 * overlap : overlap * overlap / max(4.0 * blend, 1e-30);
    float joined = signs.x * (min(rivals.x, rivals.y) - dip);
    if (abs(rivals.x + rivals.y) < extent.rounding) filmDistance = joined;
    return joined;
}

struct Surface {
    float distance;
    // Linear colour, and roughness.
    vec4 color;
    float metalness;
    // Transmission, index of refraction, coat and specular.
    vec4 layers;
    // Emission, and absorption for each unit of length.
    vec2 glow;
    // The shape that has the most say here.
    uint record;
};

// Purely diffuse.
Surface plainSurface(vec4 color, uint record) {
    return Surface(0.0, color, 0.0, vec4(0.0, 1.5, 0.0, 0.0), vec2(0.0), record);
}

Surface hollow(Surface surface, float wall) {
    surface.distance = hollow(surface.distance, wall);
    return surface;
}

Surface join(Surface a, Surface b, uint op, float blend, bool keepsFinish) {
    float lead = op == opPaint ? -b.distance : dot(vec2(a.distance, -b.distance), signsOf(op));
    float share = keepsFinish ? 0.0 : clamp(0.5 + 0.5 * lead / max(abs(blend), 1e-20), 0.0, 1.0);
    return Surface(join(a.distance, b.distance, op, blend), mix(a.color, b.color, share),
                   mix(a.metalness, b.metalness, share), mix(a.layers, b.layers, share), mix(a.glow, b.glow, share),
                   lead > 0.0 ? b.record : a.record);
}
