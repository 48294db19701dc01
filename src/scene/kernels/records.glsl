// A kiln::scene::FlatScene, and the grid of pruned lists over it.

struct Record {
    vec4 localFromWorld[3];
    vec4 sizes;
    uint form;
    float distanceScale;
    float blend;
    float shell;
};

const uint formBox = 0u;
const uint formRing = 1u;
const uint formCone = 2u;
const uint formPyramid = 3u;
const uint formExtrude = 4u;
const uint formRevolve = 5u;
const uint formThread = 6u;
const uint formOutline = 7u;
const uint formLathe = 8u;
const uint formCurve = 9u;
const uint formMesh = 10u;
const uint formCode = 11u;
const uint formBits = 8u;

const uint stepOpMask = 3u;
const uint stepFirst = 4u;
const uint stepCloses = 8u;
const uint stepKeepsFinish = 16u;
const uint stepRecordShift = 5u;
// Each group may also be the copies of an intersection.
const int maxDepth = 66;

// A cell is the start and length of a list of steps, or has one of these in place of a length.
const uint cellIsFar = 0u;              // with the distance at its centre
const uint cellIsDivided = 0xFFFFFFFFu;  // with the number of the first of its 4x4x4 cells

layout(binding = 1) readonly buffer Records { Record records[]; };
// The whole scene's list comes first.
layout(binding = 3) GRID_ACCESS buffer Steps { uint steps[]; };
layout(binding = 4) GRID_ACCESS buffer Cells { uvec2 cells[]; };

uint rootIndex(ivec3 cell) { return uint(cell.x + rootCells.x * (cell.y + rootCells.y * cell.z)); }

float formDistance(const uint form, const vec3 p, const vec4 sizes, const float chamfer) {
    // Neighbouring rays meet different shapes, so the common ones share their instructions.
    // These are the heights above the faces that a chamfer runs between.
    vec3 heights = mix(beyondBox(p, sizes), beyondRing(p, sizes), bvec3(form == formRing));
    float distance = cornerDistance(heights) - sizes.w;
    if (form > formRing) {
        if (form == formCone) distance = coneDistance(p, sizes);
        if (form == formPyramid) distance = pyramidDistance(p, sizes);
        if (form == formExtrude) heights = vec3(polygonDistance(p.xz, sizes, false), abs(p.y) - sizes.z, -1e30);
        if (form == formRevolve) distance = revolveDistance(p, sizes);
#if HAS_TABLES
        if (form >= formOutline && form <= formMesh) {
            vec3 place = form == formOutline ? vec3(p.x, 0.0, p.z) : form == formLathe ? vec3(length(p.xz), 0.0, p.y) : p;
            int item = form == formMesh ? triangleItem : form == formCurve ? tubeItem : segmentItem;
            renewLoopBudget();
            heights = vec3(tableDistance(int(sizes.x), item, place), abs(p.y) - sizes.z, -1e30);
            distance = heights.x - sizes.w;
        }
#endif
        if (form == formExtrude || form == formOutline) distance = cornerDistance(heights) - sizes.w;
        if (form >= formCode) {
            renewLoopBudget();
            distance = codeDistance(form - formCode, p, sizes);
        }
    }
#if HAS_MODIFIERS
    if (form == formThread) {
        distance = threadDistance(p, sizes);
        heights = vec3(length(p.xz) - sizes.x, abs(p.y) - sizes.y + sizes.w, -1e30);
    }
    if (chamfer > 0.0) {
        vec3 from = form == formCone ? vec3(length(p.xz), p.y, length(p.xz)) : vec3(abs(p.x), p.y, abs(p.z));
        bool isPointed = form == formCone || form == formPyramid;
        distance = max(distance, isPointed ? pointedBevels(from, sizes, chamfer, form == formPyramid)
                                           : squareBevels(heights - sizes.w, chamfer));
    }
#endif
    return distance;
}

// Before it is hollowed.
float shapeDistance(const Record record, const vec3 world) {
    vec4 point = vec4(world, 1.0);
    vec3 p = vec3(dot(record.localFromWorld[0], point), dot(record.localFromWorld[1], point),
                  dot(record.localFromWorld[2], point));
#if HAS_MODIFIERS
    int row = int(record.form >> formBits);
    vec2 chamferAndWarps = row > 0 ? modifierRows[row - 1].xy : vec2(0.0);
    int count = int(chamferAndWarps.y);
    Unwarping warps[maxWarps];
    for (int warp = 0; warp < count; ++warp) warps[warp] = undoWarp(row + rowsInWarp * warp, p);
    float distance = formDistance(record.form & ((1u << formBits) - 1u), p, record.sizes, chamferAndWarps.x);
    for (int warp = count - 1; warp >= 0; --warp) distance = redoWarp(warps[warp], distance);
#else
    float distance = formDistance(record.form, p, record.sizes, 0.0);
#endif
    return distance * record.distanceScale;
}
