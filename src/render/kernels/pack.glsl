// What the kernels that turn a band of shaded floats into a file's pixels have in common.

#include "program/color.glsl"

layout(local_size_x = 64) in;

// As BandBlock in packer.cpp.
layout(binding = 0) uniform Band {
    ivec2 size;
    // The band's first row, from the top, in the picture and in the output.
    int pictureRow;
    int outputRow;
    // In words.
    uvec4 planeStart;
    uvec4 planeStride;
    uint format;
    uint meaning;
    // In steps of the output: 1, or 0 for none.
    float dither;
    uint frame;
} band;

layout(binding = 1) readonly buffer Colors { vec4 colors[]; };
layout(binding = 2) writeonly buffer Words { uint words[]; };

// `pixel` counts from the band's top left, and shaded rows from the bottom. Past the edges, they repeat.
vec4 shadedAt(const ivec2 pixel) {
    return colors[max(band.size.y - 1 - pixel.y, 0) * band.size.x + min(pixel.x, band.size.x - 1)];
}

vec3 overBlack(const vec4 shaded) {
    if (band.meaning == linearSum) {
        vec4 color = straightColor(shaded, linearSum, 1.0);
        return color.rgb * color.a;
    }
    vec4 color = clamp(mix(vec4(0.0), shaded, greaterThan(shaded, vec4(0.0))), 0.0, 1.0);
    return band.meaning == alphaStraight ? color.rgb * color.a : color.rgb;
}

// What to add before cutting off the fraction: a half, or with dither anything from 0 to 1.
float rounding(const ivec2 pixel) {
    if (band.dither == 0.0) return 0.5;
    uint bits = uint(pixel.x) * 0x9E3779B1u ^ uint(pixel.y + band.pictureRow) * 0x85EBCA77u ^ band.frame * 0xC2B2AE3Du;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6Du;
    bits = (bits ^ bits >> 12) * 0x297A2D39u;
    return (float(bits >> 24) + 0.5) / 256.0;
}

uint wordAt(const int plane, const int row, const int word) {
    return band.planeStart[plane] + uint(row) * band.planeStride[plane] + uint(word);
}

// BT.709 in limited range, on the scale of 8 bits.
float luma(const vec3 color) { return 16.0 + dot(color, 219.0 * vec3(0.2126, 0.7152, 0.0722)); }
float blueChroma(const vec3 color) { return 128.0 + dot(color, 224.0 / 1.8556 * vec3(-0.2126, -0.7152, 0.9278)); }
float redChroma(const vec3 color) { return 128.0 + dot(color, 224.0 / 1.5748 * vec3(0.7874, -0.7152, -0.0722)); }
