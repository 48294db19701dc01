// An invocation to a pixel.

#include "pack.glsl"

// As kiln::PixelFormat.
const uint rgba8 = 0u;
const uint rgba16 = 1u;
const uint rgbx8 = 2u;
const uint linearFloat = 3u;

const float largestFloat = 3.0e38;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (pixel.x >= band.size.x) return;
    vec4 color = shadedAt(pixel);
    int row = band.outputRow + pixel.y;

    if (band.format >= linearFloat) {
        if (band.format == linearFloat && band.meaning != linearSum) {
            color = min(linearPremultiplied(straightColor(color, band.meaning, 1.0e15)), largestFloat);
        }
        for (int i = 0; i < 4; ++i) words[wordAt(0, row, pixel.x * 4 + i)] = floatBitsToUint(color[i]);
        return;
    }

    if (band.format == rgbx8) {
        color = vec4(overBlack(color), 1.0);
    } else {
        color = straightColor(color, band.meaning, 1.0);
    }
    float top = band.format == rgba16 ? 65535.0 : 255.0;
    uvec4 steps = uvec4(min(color * top + vec4(vec3(rounding(pixel)), 0.5), top));
    if (band.format == rgba16) {
        words[wordAt(0, row, pixel.x * 2)] = steps.r | steps.g << 16;
        words[wordAt(0, row, pixel.x * 2 + 1)] = steps.b | steps.a << 16;
    } else {
        words[wordAt(0, row, pixel.x)] = steps.r | steps.g << 8 | steps.b << 16 | steps.a << 24;
    }
}
