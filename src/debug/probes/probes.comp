#version 450
#extension GL_KHR_shader_subgroup_ballot : require

// The functions that the debugger's probes call. They are linked into the shader that is being examined.

// As kiln::debug::ProbeSettings.
layout(binding = 52) uniform Probe {
    uvec2 size;
    // 0 for a pixel pass.
    uint workgroupSize;
    uint hasAlpha;
    uint traced;
    uint selection;
    uint tileStride;
} probe;

layout(binding = 53) buffer Tallies { uint tallies[]; };
layout(binding = 54) buffer Records {
    uint recordsMade;
    uint records[];
};

const uint nobody = 0xFFFFFFFFu;
const uint infinityBits = 0x7F800000u;
// As kiln::debug::keptRecords.
const uint keptRecords = 131072u;

// Linking makes these two the compute kernel's own.
uint kilnGroup;
uint kilnThread;

uint kilnInvocation;
uint kilnLane;
bool kilnIsCounted;
bool kilnIsTraced;
bool kilnIsSampled;
uint kilnRecordCount;
bool kilnOutputsNan;
bool kilnOutputsInfinity;

// The instrumenter fills this with what is to be saved at the end.
void kilnFlush() {}

void kilnBeginProbes(const vec4 fragCoord, const uint lane) {
    bool isThread = probe.workgroupSize != 0u;
    uvec2 pixel = isThread ? uvec2(kilnGroup * probe.workgroupSize + kilnThread, 0u) : uvec2(fragCoord.xy);
    bool isInside = all(lessThan(pixel, probe.size));
    kilnInvocation = pixel.y * probe.size.x + pixel.x;
    kilnLane = lane;
    kilnIsCounted = isInside && probe.traced == nobody;
    kilnIsTraced = isInside && probe.traced == kilnInvocation;
    kilnIsSampled = (isThread ? kilnGroup : pixel.x / 8u + pixel.y / 8u * 5u) % probe.tileStride == 0u;
}

void kilnNoteOutput(const uvec4 bits) {
    uvec4 magnitude = bits & 0x7FFFFFFFu;
    kilnOutputsNan = any(bvec2(kilnOutputsNan, any(greaterThan(magnitude, uvec4(infinityBits)))));
    kilnOutputsInfinity = any(bvec2(kilnOutputsInfinity, any(equal(magnitude, uvec4(infinityBits)))));
}

// It is also called at `discard`, after which the shader runs on for nothing.
void kilnEndProbes(const vec4 color) {
    kilnNoteOutput(floatBitsToUint(color) * uvec4(1u, 1u, 1u, probe.hasAlpha));
    if (kilnIsCounted) kilnFlush();
    kilnIsCounted = false;
    kilnIsTraced = false;
}

// The first records are kept, and then the latest ones, in a ring.
void kilnRecord(const bool isWanted, const uint site, const uvec4 words) {
    if (!all(bvec2(kilnIsTraced, isWanted))) return;
    uint at = (kilnRecordCount % keptRecords + (kilnRecordCount < keptRecords ? 0u : keptRecords)) * 5u;
    records[at] = site;
    records[at + 1u] = words.x;
    records[at + 2u] = words.y;
    records[at + 3u] = words.z;
    records[at + 4u] = words.w;
    recordsMade = ++kilnRecordCount;
}

uint kilnSelection() { return probe.selection; }

bool kilnQuadHasParted() {
    uvec4 ballot = subgroupBallot(true);
    uint word = kilnLane < 64u ? (kilnLane < 32u ? ballot.x : ballot.y) : (kilnLane < 96u ? ballot.z : ballot.w);
    return (word >> (kilnLane & 28u) & 0xFu) != 0xFu;
}

// A count, and the complement of the first invocation from the middle on.
void kilnTally(const uint at) {
    uint count = probe.size.x * probe.size.y;
    uint middle = probe.size.y / 2u * probe.size.x + (probe.size.y > 1u ? probe.size.x / 2u : 0u);
    atomicAdd(tallies[at], 1u);
    uint key = ~(kilnInvocation + (kilnInvocation < middle ? count : 0u));
    if (tallies[at + 1u] < key) atomicMax(tallies[at + 1u], key);
}

// Each hazard has three tallies: where it happens, and where the output is then NaN, or infinite.
void kilnTallyHazards(const uint first, const uint happened) {
    for (uint bits = happened; bits != 0u; bits &= bits - 1u) {
        uint at = (first + uint(findLSB(bits))) * 6u;
        kilnTally(at);
        if (kilnOutputsNan) kilnTally(at + 2u);
        if (kilnOutputsInfinity) kilnTally(at + 4u);
    }
}

// Totals have 64 bits.
void kilnAddToTotal(const uint total, const uint amount) {
    if (!all(bvec2(kilnIsSampled, amount != 0u))) return;
    if (atomicAdd(tallies[total * 2u], amount) > ~amount) atomicAdd(tallies[total * 2u + 1u], 1u);
}

void kilnRaiseTotal(const uint total, const uint amount) {
    if (all(bvec2(kilnIsSampled, amount != 0u))) atomicMax(tallies[total * 2u], amount);
}

// A selection of 0 keeps the last.
vec4 kilnKeepIfSelected(const uint timesSeen, const vec4 value, const vec4 kept) {
    return mix(kept, value, bvec4(timesSeen - 1u <= probe.selection - 1u));
}

void kilnSaveCost(const uint cost) { records[kilnInvocation] = cost; }

void kilnSaveValue(const uint timesSeen, const vec4 value) {
    uint at = kilnInvocation * 5u;
    uvec4 words = floatBitsToUint(value);
    records[at] = timesSeen;
    records[at + 1u] = words.x;
    records[at + 2u] = words.y;
    records[at + 3u] = words.z;
    records[at + 4u] = words.w;
}

void main() {}
