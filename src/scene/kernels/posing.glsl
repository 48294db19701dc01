// For a scene that has become a shader: places the shapes that have expressions, as scene/flattener.cpp does.

struct Placement {
    mat3 linear;
    vec3 offset;
    // The products of the least and of the greatest scale factors, and the first of those for the group.
    float least;
    float greatest;
    float outerLeast;
};

const Placement world = Placement(mat3(1.0), vec3(0.0), 1.0, 1.0, 1.0);

struct Posed {
    mat3x4 localFromWorld;
    vec4 sizes;
    float distanceScale;
    // Added to the distance of a shape that has shrunk to nothing.
    float absence;
    float blend;
    float shell;
};

float leastOf(vec3 v) { return min(v.x, min(v.y, v.z)); }
float greatestOf(vec3 v) { return max(v.x, max(v.y, v.z)); }

vec3 decodedFromSrgb(vec3 color) {
    color = clamp(color, 0.0, 1.0);
    return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), greaterThan(color, vec3(0.04045)));
}

// `copy` and `shift` are those of a mirror or a repeat.
Placement placed(Placement outer, mat3 copy, vec3 shift, vec3 position, vec3 degrees, vec3 scale, vec3 pivot) {
    vec3 s = sin(radians(degrees));
    vec3 c = cos(radians(degrees));
    mat3 linear = mat3(vec3(c.y * c.z, c.y * s.z, -s.y) * scale.x,
                       vec3(s.x * s.y * c.z - c.x * s.z, s.x * s.y * s.z + c.x * c.z, s.x * c.y) * scale.y,
                       vec3(c.x * s.y * c.z + s.x * s.z, c.x * s.y * s.z - s.x * c.z, c.x * c.y) * scale.z);
    mat3 around = outer.linear * copy;
    return Placement(around * linear, outer.offset + around * (shift + position + pivot - linear * pivot),
                     outer.least * leastOf(abs(scale)), outer.greatest * greatestOf(abs(scale)), outer.least);
}

vec4 boxSizes(vec3 halfSize, float rounding) {
    float radius = clamp(rounding, 0.0, leastOf(halfSize));
    return vec4(halfSize - radius, radius);
}

float inscribedRadius(vec3 halfSize) {
    float base = max(min(halfSize.x, halfSize.z), 1e-6);
    return max(2.0 * halfSize.y * base / (base + length(vec2(base, 2.0 * halfSize.y))), 1e-12);
}

vec4 pointedSizes(vec3 halfSize, float rounding) {
    float radius = clamp(rounding, 0.0, 0.999 * inscribedRadius(halfSize));
    return vec4(halfSize * (1.0 - radius / inscribedRadius(halfSize)), radius);
}

vec3 pointedCentre(vec3 halfSize, float rounding) {
    return vec3(0.0, (1.0 - halfSize.y / inscribedRadius(halfSize)) * pointedSizes(halfSize, rounding).w, 0.0);
}

Posed posedGroup(Placement at, float blend, float shell) {
    return Posed(mat3x4(0.0), vec4(0.0), 1.0, 1e10, max(blend, 0.0) * at.outerLeast, shell * at.least);
}

// The shape lies within `halfSize` of its own origin. The scene's extent grows to hold it.
Posed posedShape(Placement at, float blend, float shell, vec3 halfSize, vec4 sizes, vec3 centre, vec3 stretch) {
    Posed shape = posedGroup(at, blend, shell);
    if (leastOf(halfSize) <= 1e-6 || at.least <= 1e-6) return shape;
    mat3 rows = transpose(inverse(at.linear * mat3(stretch.x, 0.0, 0.0, 0.0, stretch.y, 0.0, 0.0, 0.0, stretch.z)));
    vec3 offset = -(at.offset + at.linear * centre) * rows;
    float least = at.least * leastOf(stretch);
    float radius = length(halfSize) * at.greatest + shape.blend + 1.1 * extent.reach;
    extent.low = min(extent.low, at.offset - radius);
    extent.high = max(extent.high, at.offset + radius);
    extent.tightness = min(extent.tightness, least / (at.greatest * greatestOf(stretch)));
    return Posed(mat3x4(rows[0], offset.x, rows[1], offset.y, rows[2], offset.z), sizes, least, 0.0, shape.blend, shape.shell);
}
