#version 450
#extension GL_GOOGLE_include_directive : require

// An invocation to 8x2 pixels, which make a whole word of each chroma plane. Chroma is sited at the centre of its four.

#include "pack.glsl"

void main() {
    ivec2 block = ivec2(gl_GlobalInvocationID.xy);
    if (block.x * 8 >= band.size.x) return;
    int row = band.outputRow + block.y * 2;

    uint blue = 0u;
    uint red = 0u;
    for (int side = 0; side < 2; ++side) {
        uvec2 lumas = uvec2(0u);
        for (int pair = 0; pair < 2; ++pair) {
            ivec2 corner = ivec2(block.x * 8 + side * 4 + pair * 2, block.y * 2);
            vec3 sum = vec3(0.0);
            for (int i = 0; i < 4; ++i) {
                ivec2 pixel = corner + ivec2(i & 1, i >> 1);
                vec3 color = overBlack(shadedAt(pixel));
                sum += color;
                lumas[i >> 1] |= uint(luma(color) + rounding(pixel)) << (pair * 16 + (i & 1) * 8);
            }
            int shift = side * 16 + pair * 8;
            blue |= uint(blueChroma(sum * 0.25) + rounding(corner + ivec2(1, 0))) << shift;
            red |= uint(redChroma(sum * 0.25) + rounding(corner + ivec2(0, 1))) << shift;
        }
        words[wordAt(0, row, block.x * 2 + side)] = lumas.x;
        if (block.y * 2 + 1 < band.size.y) words[wordAt(0, row + 1, block.x * 2 + side)] = lumas.y;
    }
    words[wordAt(1, row / 2, block.x)] = blue;
    words[wordAt(2, row / 2, block.x)] = red;
}
