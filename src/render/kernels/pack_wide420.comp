#version 450
#extension GL_GOOGLE_include_directive : require

// YUV 4:2:0 with 10 bits, or with alpha. An invocation makes one word of each chroma plane, and the luma over it.

#include "pack.glsl"

// As kiln::PixelFormat.
const uint yuva420 = 8u;

void main() {
    bool hasAlpha = band.format == yuva420;
    int samplesInWord = hasAlpha ? 4 : 2;
    int bits = 32 / samplesInWord;
    float scale = hasAlpha ? 1.0 : 4.0;
    ivec2 word = ivec2(gl_GlobalInvocationID.xy);
    if (word.x * samplesInWord * 2 >= band.size.x) return;
    int row = band.outputRow + word.y * 2;

    uvec2 chroma = uvec2(0u);
    // Left and right in the upper row, then in the lower.
    uvec4 lumas = uvec4(0u);
    uvec4 alphas = uvec4(0u);
    for (int block = 0; block < samplesInWord; ++block) {
        ivec2 corner = ivec2(word.x * samplesInWord + block, word.y) * 2;
        vec4 sum = vec4(0.0);
        for (int i = 0; i < 4; ++i) {
            ivec2 pixel = corner + ivec2(i & 1, i >> 1);
            vec4 shaded = shadedAt(pixel);
            vec4 color = hasAlpha ? straightColor(shaded, band.meaning, 1.0) : vec4(overBlack(shaded), 1.0);
            // The colour of a clear pixel must not tint its neighbours.
            sum += vec4(color.rgb, 1.0) * max(color.a, 1.0e-4);
            int column = block * 2 + (i & 1);
            int place = (i >> 1) * 2 + column / samplesInWord;
            int shift = column % samplesInWord * bits;
            lumas[place] |= uint(luma(color.rgb) * scale + rounding(pixel)) << shift;
            alphas[place] |= uint(color.a * 255.0 + 0.5) << shift;
        }
        vec3 mean = sum.rgb / sum.a;
        chroma |= uvec2(blueChroma(mean) * scale + rounding(corner + ivec2(1, 0)),
                        redChroma(mean) * scale + rounding(corner + ivec2(0, 1))) << (block * bits);
    }

    words[wordAt(1, row / 2, word.x)] = chroma.x;
    words[wordAt(2, row / 2, word.x)] = chroma.y;
    for (int place = 0; place < 4; ++place) {
        if (word.y * 2 + (place >> 1) >= band.size.y) break;
        words[wordAt(0, row + (place >> 1), word.x * 2 + (place & 1))] = lumas[place];
        if (hasAlpha) words[wordAt(3, row + (place >> 1), word.x * 2 + (place & 1))] = alphas[place];
    }
}
