// Distances to the shapes of a kiln::scene::ShapeTable. `table` is its first row.

layout(binding = 26) readonly buffer Tables { vec4 tableRows[]; };

// Each is also the number of rows that it takes.
const int segmentItem = 1;
const int tubeItem = 2;
const int triangleItem = 3;

float edgeSquared(const vec3 from, const vec3 to) {
    vec3 edge = to - from;
    vec3 nearest = from + edge * clamp(-dot(from, edge) / max(dot(edge, edge), 1e-30), 0.0, 1.0);
    return dot(nearest, nearest);
}

// From the origin, as is the next.
float triangleDistance(const vec3 a, const vec3 b, const vec3 c) {
    vec3 normal = cross(b - a, c - a);
    float least = min(dot(cross(a, b - a), normal), min(dot(cross(b, c - b), normal), dot(cross(c, a - c), normal)));
    if (least > 0.0) return abs(dot(a, normal)) / max(length(normal), 1e-30);
    return sqrt(min(edgeSquared(a, b), min(edgeSquared(b, c), edgeSquared(c, a))));
}

// To the hull of two balls.
float tubeDistance(const vec4 from, const vec4 to) {
    vec4 change = to - from;
    float span = max(length(change.xyz), 1e-15);
    float along = -dot(from.xyz, change.xyz) / span;
    float sine = clamp(change.w / span, -0.99999, 0.99999);
    float aside = length(from.xyz + change.xyz * (along / span));
    vec4 ball = from + change * clamp((along + aside * sine / sqrt(1.0 - sine * sine)) / span, 0.0, 1.0);
    return min(length(ball.xyz) - ball.w, min(length(from.xyz) - from.w, length(to.xyz) - to.w));
}

float itemDistance(const int row, const int item, const vec3 p) {
    vec4 first = tableRows[row];
    if (item == segmentItem) return sqrt(segmentSquared(p.xz - first.xy, first.zw - first.xy));
    vec4 second = tableRows[row + 1];
    if (item == tubeItem) return tubeDistance(first - vec4(p, 0.0), second - vec4(p, 0.0));
    return triangleDistance(first.xyz - p, second.xyz - p, tableRows[row + 2].xyz - p);
}

// 1 or -1 if the edge crosses the positive X axis. Going the other way gives exactly the opposite.
int crossingOf(const vec2 from, const vec2 to, out float area) {
    precise float product = from.x * to.y - from.y * to.x;
    area = product;
    return (from.y > 0.0) == (to.y > 0.0) ? 0 : to.y > 0.0 ? int(product > 0.0) : -int(product < 0.0);
}

// 1 or -1 if a ray from p along Z passes through the segment or the triangle.
int windingOf(const int row, const int item, const vec3 p) {
    vec4 first = tableRows[row];
    vec3 areas;
    if (item == segmentItem) return crossingOf(first.yx - p.zx, first.wz - p.zx, areas.x);
    vec3 a = first.xyz - p;
    vec3 b = tableRows[row + 1].xyz - p;
    vec3 c = tableRows[row + 2].xyz - p;
    int winding = crossingOf(b.xy, c.xy, areas.x) + crossingOf(c.xy, a.xy, areas.y) + crossingOf(a.xy, b.xy, areas.z);
    return dot(abs(areas), vec3(a.z, b.z, c.z)) > 0.0 ? winding : 0;
}

// The distance to the nearest item, if that is less than `bound`. It is negative inside a tube, and with `findsSign`
// inside a polygon or a mesh. The nearer child is visited first, and `pending` has a bit for each level at which the
// other is still to come.
float searchTable(const int table, const int item, const vec3 p, float bound, const bool findsSign) {
    int leaves = int(tableRows[table].x);
    int node = 1;
    int pending = 0;
    int winding = 0;
    while (node != 0) {
        int next = 0;
        if (node >= leaves) {
            int end = table + int(tableRows[table + 2 * node + 1].w);
            for (int row = table + int(tableRows[table + 2 * node].w); row < end; row += item) {
                bound = min(bound, itemDistance(row, item, p));
                if (findsSign) winding += windingOf(row, item, p);
            }
        } else {
            int row = table + 4 * node;
            vec3 lowA = tableRows[row].xyz - p;
            vec3 highA = p - tableRows[row + 1].xyz;
            vec3 lowB = tableRows[row + 2].xyz - p;
            vec3 highB = p - tableRows[row + 3].xyz;
            float toA = cornerDistance(max(lowA, highA));
            float toB = cornerDistance(max(lowB, highB));
            bool wantsA = toA < bound || (findsSign && max(max(max(lowA.x, lowA.y), max(highA.x, highA.y)), highA.z) <= 0.0);
            bool wantsB = toB < bound || (findsSign && max(max(max(lowB.x, lowB.y), max(highB.x, highB.y)), highB.z) <= 0.0);
            if (wantsA || wantsB) {
                next = 2 * node + int(wantsB && (!wantsA || toB < toA));
                pending = pending << 1 | int(wantsA && wantsB);
            }
        }
        if (next == 0 && pending != 0) {
            int levels = findLSB(pending);
            next = (node >> levels) ^ 1;
            pending = (pending >> levels) ^ 1;
        }
        node = next;
    }
    return (item == segmentItem ? winding & 1 : winding) != 0 ? -bound : bound;
}

float gridSample(const int first, const int index) { return tableRows[first + (index >> 2)][index & 3]; }

// A mesh's distance as its grid has it, how far outside the grid p is, and the size of its cells.
vec3 sampleGrid(const int table, const vec3 p) {
    int grid = table + int(tableRows[table].y);
    vec4 lattice = tableRows[grid];
    ivec3 size = ivec3(tableRows[grid + 1].xyz);
    vec3 place = (p - lattice.xyz) / lattice.w;
    vec3 within = clamp(place, vec3(0.0), vec3(size) - 1.001);
    ivec3 cell = ivec3(within);
    vec3 share = within - vec3(cell);
    float sum = 0.0;
    for (int row = 0; row < 4; ++row) {
        ivec2 offset = ivec2(row & 1, row >> 1);
        int index = cell.x + size.x * (cell.y + offset.x + size.y * (cell.z + offset.y));
        vec2 weights = mix(1.0 - share.yz, share.yz, vec2(offset));
        sum += mix(gridSample(grid + 2, index), gridSample(grid + 2, index + 1), share.x) * weights.x * weights.y;
    }
    return vec3(sum, distance(place, within) * lattice.w, lattice.w);
}

// Pruning, picking and meshing get the exact distance. A picture takes the grid's wherever it is clear of a mesh.
float tableDistance(const int table, const int item, const vec3 p) {
    float bound = 1e30;
    float estimate = 0.0;
    float trust = 0.0;
    bool findsSign = item != tubeItem;
    if (item == triangleItem) {
        vec3 grid = sampleGrid(table, p);
        bound = abs(grid.x) + grid.y + grid.z;
        findsSign = abs(grid.x) < grid.z;
        estimate = grid.y > 0.0 ? length(grid.xy) : grid.x;
        if (DRAWS_PICTURE) trust = clamp(2.0 * abs(estimate) / grid.z - 2.0, 0.0, 1.0);
    }
    if (trust == 1.0) return estimate;
    float exact = searchTable(table, item, p, bound, findsSign);
    return mix(!findsSign && estimate < 0.0 ? -exact : exact, estimate, trust);
}
