#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_quad : require

// An invocation to 2x2 pixels. Four in a row pool theirs to make whole words. Chroma is sited at a block's centre.

#include "pack.glsl"

uint withNeighbour(const uint bits) { return bits | subgroupQuadSwapHorizontal(bits); }
uint withQuad(const uint bits) { return withNeighbour(bits | subgroupQuadSwapVertical(bits)); }

void main() {
    ivec2 block = ivec2(gl_GlobalInvocationID.xy);
    if ((block.x & ~3) * 2 >= band.size.x) return;
    ivec2 corner = block * 2;
    int row = band.outputRow + corner.y;

    vec3 sum = vec3(0.0);
    uvec2 lumas = uvec2(0u);
    for (int i = 0; i < 4; ++i) {
        ivec2 pixel = corner + ivec2(i & 1, i >> 1);
        vec3 color = overBlack(shadedAt(pixel));
        sum += color;
        lumas[i >> 1] |= uint(luma(color) + rounding(pixel)) << ((pixel.x & 3) * 8);
    }
    int place = block.x & 3;
    uint upper = withNeighbour(lumas.x);
    uint lower = withNeighbour(lumas.y);
    uint blue = withQuad(uint(blueChroma(sum * 0.25) + rounding(corner + ivec2(1, 0))) << (place * 8));
    uint red = withQuad(uint(redChroma(sum * 0.25) + rounding(corner + ivec2(0, 1))) << (place * 8));

    int side = place & 1;
    if (corner.y + side < band.size.y) words[wordAt(0, row + side, block.x / 2)] = side == 0 ? upper : lower;
    if (place == 0) {
        words[wordAt(1, row / 2, block.x / 4)] = blue;
        words[wordAt(2, row / 2, block.x / 4)] = red;
    }
}
