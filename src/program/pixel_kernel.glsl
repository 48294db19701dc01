// The compute shader that runs a fragment shader over a rectangle. A workgroup covers 8x8 pixels, and four consecutive
// invocations make a 2x2 quad.

#include "program/color.glsl"

layout(local_size_x = 64) in;

#include "program/pass_kernel.glsl"

// As kiln::PixelStore.
const uint storeAsIs = 0u;
const uint storeEightBits = 1u;
const uint storeFirstSample = 2u;
const uint storeLaterSample = 3u;
const uint storeLastSample = 4u;

layout(binding = 61) buffer Colors { vec4 colors[]; };

bool isDiscarded;
// 1 in the left or bottom pixels of a quad, -1 in the others.
vec2 quadSide;

// Replaced by the fragment shader. The lane is for the debugger's probes.
vec4 kilnShade(vec4 fragCoord, const uint laneInSubgroup) { return fragCoord; }

void kilnDiscard() {
    isDiscarded = true;
    kilnSteps = 0x80000000u;
}

float besideX(const float value) { return subgroupQuadSwapHorizontal(value); }
float besideY(const float value) { return subgroupQuadSwapVertical(value); }

float differenceX(const float value) { return (besideX(value) - value) * quadSide.x; }
float differenceY(const float value) { return (besideY(value) - value) * quadSide.y; }
// Each bit stands for a lane of the quad.
uint ownRow() { return quadSide.y > 0.0 ? 0x3u : 0xCu; }
uint ownColumn() { return quadSide.x > 0.0 ? 0x5u : 0xAu; }

// Vulkan leaves the value of a lane that is not active undefined.
float kilnDx(const float value) { return mix(0.0, differenceX(value), areActive(ownRow())); }
float kilnDy(const float value) { return mix(0.0, differenceY(value), areActive(ownColumn())); }
float kilnWidth(const float value) { return abs(kilnDx(value)) + abs(kilnDy(value)); }
float kilnCoarseDx(const float value) {
    float own = differenceX(value);
    return mix(0.0, mix(besideY(own), own, quadSide.y > 0.0), areActive(0x3u));
}
float kilnCoarseDy(const float value) {
    float own = differenceY(value);
    return mix(0.0, mix(besideX(own), own, quadSide.x > 0.0), areActive(0x5u));
}
float kilnCoarseWidth(const float value) { return abs(kilnCoarseDx(value)) + abs(kilnCoarseDy(value)); }

// By its bits, since a driver may take isnan() to be false.
bool hasNan(const vec4 color) {
    uvec4 magnitude = floatBitsToUint(color) & 0x7FFFFFFFu;
    uint alpha = tile.alpha == alphaIgnored ? 0u : magnitude.a;
    return max(max(magnitude.r, magnitude.g), max(magnitude.b, alpha)) > 0x7F800000u;
}

void main() {
    if (fault != 0u) return;

    uint lane = gl_LocalInvocationIndex;
    ivec2 inGroup = ivec2((lane & 1u) | ((lane >> 1) & 6u), ((lane >> 1) & 1u) | ((lane >> 3) & 6u));
    // Quads start on even pixels of the whole picture, so that tiles do not show.
    ivec2 pixel = (tile.begin & ~1) + ivec2(workGroupId()) * 8 + inGroup;
    if (any(greaterThanEqual(pixel & ~1, tile.end))) return;

    beginInvocation();
    isDiscarded = false;
    quadSide = 1.0 - 2.0 * vec2(inGroup & 1);
    vec4 color = kilnShade(vec4(vec2(pixel) + 0.5 + tile.jitter, 0.5, 1.0), gl_SubgroupInvocationID);
    if (kilnLoopsAreCut()) kilnOverrun(0xFFFFu);

    if (any(lessThan(pixel, tile.begin)) || any(greaterThanEqual(pixel, tile.end))) return;
    if (overrunLoop != 0u && !isDiscarded) reportOverrun();
    // A pixel that overran may be discarded when it is shaded again.
    if (tile.keepsDiscarded != 0u && (isDiscarded || overrunLoop != 0u)) return;
    if (isDiscarded) color = vec4(0.0);
    if (overrunLoop == 0u && hasNan(color) && highestNanMark < tile.nanMark) atomicMax(highestNanMark, tile.nanMark);

    int index = tile.firstIndex + pixel.y * tile.stride + pixel.x;
    if (tile.store == storeEightBits) color = round(straightColor(color, alphaStraight, 1.0) * 255.0) / 255.0;
    if (tile.store >= storeFirstSample) {
        color = linearPremultiplied(straightColor(color, tile.alpha, tile.ceiling)) * tile.weight;
    }
    if (tile.store >= storeLaterSample) color += colors[index];
    if (tile.store == storeLastSample) color = shadedFromSum(color, tile.alpha);
    colors[index] = color;
}
