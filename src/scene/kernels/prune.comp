// One level of Lipschitz pruning (Barbier et al., 2025). A workgroup divides one cell into 4x4x4, and each invocation
// folds that cell's list at the centre of its part. No distance changes by more than the part's radius R within it, so
// where the operands of a step differ by more than its blend and 2R, the same one wins throughout and the other goes.

// A cell that is to be divided.
struct Job {
    vec3 low;
    float size;
    uvec2 list;
};

// Lists are taken from several pools, so that invocations do not all wait for one counter.
const uint poolCount = 32u;
const uint counterSpacing = 32u;
// A longer list is not worth copying, and this keeps the counters from wrapping.
const uint longestCopy = 8192u;
const uint runLength = 8u;
const uint groupsInRow = 1024u;

layout(binding = 6) readonly buffer Spheres { vec4 spheres[]; };
layout(binding = 7) buffer Jobs { Job jobs[]; };
// The jobs asked for by each level, then the steps taken from each pool.
layout(binding = 8) buffer Counters { uint counters[]; };
// The field at the centre of each root cell.
layout(binding = 23) writeonly buffer RootValues { float rootValues[]; };
layout(binding = 24) readonly buffer EditedRoots { uint editedRoots[]; };

layout(binding = 9) uniform Level {
    uint level;
    uint lastLevel;
    uint sceneLength;
    uint firstStep;
    uint poolLength;
    uint firstJob;
    uint endJob;
    // A cell with a list no longer than this is not divided.
    uint shortList;
    // A list as long as this is gone through in runs.
    uint longList;
    float gridReach;
    // What root cells are pruned from, and how many of them an edit has listed. With none, all are pruned.
    uvec2 rootList;
    uint editedCount;
    // Where the field is no less than this, they are pruned from the whole scene instead. See scene/local_edit.h.
    float trustedValue;
};

struct Fold {
    float value;
    // Of the pruned list, and the most that writing it takes.
    uint count;
    uint room;
    // Nothing before this step of the old list matters.
    uint from;
};

// Whether a shape is so far off that, by its bounding sphere alone, its step leaves `value` as it is.
bool isOutOfReach(const uint step, const vec3 p, const float value, const float slack) {
    vec4 sphere = spheres[step >> stepRecordShift];
    uint op = step & stepOpMask;
    return distance(p, sphere.xyz) - sphere.w > (op == opPaint ? 0.0 : signsOf(op).x * value) + slack;
}

// The same for a run of steps. Their loads do not wait for each other, and waiting is most of the time of a long list.
bool isRunOutOfReach(const uint first, const vec3 p, const float value, const float slack) {
    uint reached = 0u;
    for (uint offset = 0u; offset < runLength; ++offset) {
        uint step = steps[first + offset];
        reached |= (step & stepFirst) | uint(!isOutOfReach(step, p, value, slack));
    }
    return reached == 0u;
}

// Prunes steps `from` to `end` at p, and writes as much as fits in `room` steps at `target`.
Fold fold(const uint from, const uint end, const vec3 p, const float slack, const uint target, const uint room) {
    Fold result = Fold(0.0, 0u, 0u, from);
    // Where the innermost list begins: among the new steps, and among the old.
    uvec2 list = uvec2(0u, from);
    float outerValues[maxDepth];
    uvec2 outerLists[maxDepth];
    int depth = 0;
    bool isRunSkipped = false;
    for (uint index = from; index < end; ++index) {
        if (end - from >= longList && index % runLength == 0u)
            isRunSkipped = index > from && index + runLength <= end && isRunOutOfReach(index, p, result.value, slack);
        if (isRunSkipped) continue;
        uint step = steps[index];
        uint op = step & stepOpMask;
        vec2 signs = signsOf(op);
        bool isFirst = (step & stepFirst) != 0u || index == from;
        if (!isFirst && isOutOfReach(step, p, result.value, slack)) continue;

        Record record = records[step >> stepRecordShift];
        bool closes = (step & stepCloses) != 0u;
        float operand = result.value;
        uvec2 operandList = list;
        if (closes) {
            isFirst = isFirst || depth == 0;
            if (!isFirst) {
                result.value = outerValues[--depth];
                list = outerLists[depth];
            }
        } else {
            operand = shapeDistance(record, p);
            operandList = uvec2(result.count, index);
            if (isFirst && index != from) {
                outerValues[depth] = result.value;
                outerLists[depth++] = list;
            }
            if (isFirst) list = operandList;
        }
        operand = hollow(operand, record.shell);

        float lead = op == opPaint ? -operand : dot(vec2(result.value, -operand), signs);
        if (!isFirst && -lead > abs(record.blend) + slack) {
            result.count = operandList.x;
            continue;
        }
        if (!isFirst && op != opPaint && lead > abs(record.blend) + slack && (step & stepKeepsFinish) == 0u) {
            isFirst = true;
            uint dropped = operandList.x - list.x;
            if (closes && depth > 0) {
                result.room = max(result.room, result.count);
                for (uint moved = operandList.x; moved < min(result.count, room); ++moved)
                    steps[target + moved - dropped] = steps[target + moved];
            }
            result.count -= dropped;
            list.y = operandList.y;
            if (depth == 0) result.from = list.y;
        }
        result.value = isFirst ? signs.x * signs.y * operand : join(result.value, operand, op, record.blend);
        if (isFirst && closes && op != opSubtract && record.shell == 0.0) continue;
        if (result.count < room) steps[target + result.count] = isFirst ? step | stepFirst : step;
        ++result.count;
    }
    result.room = max(result.room, result.count);
    return result;
}

// Where `count` steps may be written, or 0 if there is no room.
uint takeSteps(const uint count, const uint group) {
    uint pool = editedCount > 0u ? 0u : (group * 2654435769u) >> 27;
    uint counter = (pool + 1u) * counterSpacing;
    if (count > longestCopy || counters[counter] > poolLength) return 0u;
    uint start = atomicAdd(counters[counter], count);
    return start + count > poolLength ? 0u : firstStep + pool * poolLength + start;
}

void prune(const uint group) {
    uint lane = gl_LocalInvocationIndex;
    ivec3 part = ivec3(lane & 3u, (lane >> 2) & 3u, lane >> 4);
    uint rootCount = uint(rootCells.x * rootCells.y * rootCells.z);
    uint jobsBefore = firstJob;
    uint jobsSoFar = firstJob;
    for (uint earlier = 0u; earlier < level; ++earlier) {
        jobsBefore = jobsSoFar;
        jobsSoFar = min(jobsSoFar + counters[earlier], endJob);
    }

    Job job = Job(gridLow, 4.0 * rootCellSize, rootList);
    uint cellIndex = rootCount + 64u * (jobsBefore + group) + lane;
    if (level == 0u && editedCount > 0u) {
        if (64u * group + lane >= editedCount) return;
        cellIndex = editedRoots[64u * group + lane];
        int number = int(cellIndex);
        part = ivec3(number % rootCells.x, number / rootCells.x % rootCells.y, number / (rootCells.x * rootCells.y));
    } else if (level == 0u) {
        ivec3 blocks = rootCells / 4;
        int number = int(group);
        part += 4 * ivec3(number % blocks.x, number / blocks.x % blocks.y, number / (blocks.x * blocks.y));
        if (part.z >= rootCells.z) return;
        cellIndex = rootIndex(part);
    } else {
        if (jobsBefore + group >= jobsSoFar) return;
        job = jobs[jobsBefore + group];
    }
    float size = job.size / 4.0;
    vec3 low = job.low + vec3(part) * size;
    // A little over half the diagonal, for rounding in finding a point's cell.
    float radius = 0.875 * size;

    // Once to measure and once to write. One loop does both, so that both round alike and decide alike.
    uvec2 list = job.list;
    Fold measured = Fold(0.0, 0u, 0u, list.x);
    uint target = 0u;
    for (int pass = 0; pass < 3; ++pass) {
        measured = fold(measured.from, job.list.x + job.list.y, low + 0.5 * size, 2.0 * radius, target, measured.room);
        if (target != 0u) break;
        if (level == 0u) rootValues[cellIndex] = measured.value;
        if (level == 0u && pass == 0 && abs(measured.value) >= trustedValue) {
            list = job.list = uvec2(0u, sceneLength);
            measured = Fold(0.0, 0u, 0u, 0u);
            continue;
        }
        if (measured.value - radius > gridReach || -measured.value - radius > gridReach * innerReach) {
            cells[cellIndex] = uvec2(floatBitsToUint(measured.value), cellIsFar);
            return;
        }
        if (measured.count < list.y) target = takeSteps(measured.room, group);
        if (target == 0u) break;
        list = uvec2(target, measured.count);
    }

    uvec2 cell = list;
    if (level < lastLevel && list.y > shortList) {
        uint number = jobsSoFar + atomicAdd(counters[level], 1u);
        if (number < endJob) {
            jobs[number] = Job(low, size, list);
            cell = uvec2(rootCount + 64u * number, cellIsDivided);
        }
    }
    cells[cellIndex] = cell;
}

void main() {
    if (!beginWork()) return;
    uvec2 group = workGroupId();
    prune(group.x + groupsInRow * group.y);
    endWork();
}
