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
const uint formCode = 6u;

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

// Before it is hollowed.
float shapeDistance(const Record record, const vec3 world) {
    vec4 point = vec4(world, 1.0);
    vec3 p = vec3(dot(record.localFromWorld[0], point), dot(record.localFromWorld[1], point),
                  dot(record.localFromWorld[2], point));
    vec4 sizes = record.sizes;
    uint form = record.form;
    // Neighbouring rays meet different shapes, so the common ones share their instructions.
    float distance = cornerDistance(mix(beyondBox(p, sizes), beyondRing(p, sizes), bvec3(form == formRing))) - sizes.w;
    if (form > formRing) {
        if (form == formCone) distance = coneDistance(p, sizes);
        if (form == formPyramid) distance = pyramidDistance(p, sizes);
        if (form == formExtrude) distance = extrudeDistance(p, sizes);
        if (form == formRevolve) distance = revolveDistance(p, sizes);
        if (form >= formCode) {
            renewLoopBudget();
            distance = codeDistance(form - formCode, p, sizes);
        }
    }
    return distance * record.distanceScale;
}
