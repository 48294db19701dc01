#version 450
#extension GL_GOOGLE_include_directive : require

// An invocation to two pixels, which make a word of each plane.

#include "pack.glsl"

uvec4 tenBits(const ivec2 pixel) {
    vec4 color = straightColor(shadedAt(pixel), band.meaning, 1.0);
    vec3 yuv = vec3(luma(color.rgb), blueChroma(color.rgb), redChroma(color.rgb));
    return uvec4(yuv * 4.0 + rounding(pixel), color.a * 1023.0 + 0.5);
}

void main() {
    ivec2 pair = ivec2(gl_GlobalInvocationID.xy);
    if (pair.x * 2 >= band.size.x) return;
    uvec4 both = tenBits(ivec2(pair.x * 2, pair.y)) | tenBits(ivec2(pair.x * 2 + 1, pair.y)) << 16;
    for (int plane = 0; plane < 4; ++plane) words[wordAt(plane, band.outputRow + pair.y, pair.x)] = both[plane];
}
