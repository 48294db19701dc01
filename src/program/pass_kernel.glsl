// What the kernels of pixel and compute passes share. Names that begin with "kiln" are used by the passes in spirv/.

#include "program/group_slice.glsl"

// As kiln::PixelTile.
layout(binding = 60) uniform Tile {
    ivec2 begin;
    ivec2 end;
    vec2 jitter;
    int firstIndex;
    int stride;
    uint store;
    uint alpha;
    float weight;
    float ceiling;
    uint kernelNumber;
    uint probeTurns;
    uint maxSteps;
    uint floatTextures;
    uint keepsDiscarded;
    uint nanMark;
} tile;

layout(binding = 62) coherent buffer Status {
    uint fault;
    uint highestNanMark;
};

uint kilnSteps;
uint kilnMaxSteps;
uint kilnFloatTextures;
uint overrunLoop;

void beginInvocation() {
    kilnSteps = 0u;
    kilnMaxSteps = tile.maxSteps;
    kilnFloatTextures = tile.floatTextures;
    overrunLoop = 0u;
}

void kilnOverrun(const uint loopNumber) { overrunLoop = overrunLoop == 0u ? loopNumber : overrunLoop; }

void reportOverrun() { atomicMax(fault, tile.kernelNumber << 16 | overrunLoop); }

// A driver with a budget of loop turns runs every loop just once after the budget is spent, this one included.
bool kilnLoopsAreCut() {
    uint turns = 0u;
    while (turns < tile.probeTurns) ++turns;
    return turns != tile.probeTurns;
}
