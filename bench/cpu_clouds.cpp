#include "cpu_clouds.h"

#include <algorithm>
#include <array>

namespace kiln {
namespace {

// Two registers to a value, to hide latency.
#ifdef __AVX512F__
constexpr int lanes = 32;
#else
constexpr int lanes = 16;
#endif
using Floats = float __attribute__((ext_vector_type(lanes)));

[[gnu::always_inline]] inline Floats fract(Floats x) {
    return x - __builtin_elementwise_floor(x);
}

[[gnu::always_inline]] inline Floats mix(Floats a, Floats b, Floats t) {
    return a * (1.0F - t) + b * t;
}

[[gnu::always_inline]] inline Floats lattice(Floats x, Floats y) {
    const Floats a = fract(x * 0.3183F + 0.71F);
    const Floats b = fract(y * 0.3679F + 0.113F);
    const Floats stir = a * (b + 17.0F) + b * (a + 29.0F);
    return fract((a + stir) * (b + stir));
}

[[gnu::always_inline]] inline Floats noise(Floats x, Floats y) {
    const Floats left = __builtin_elementwise_floor(x);
    const Floats bottom = __builtin_elementwise_floor(y);
    Floats s = x - left;
    Floats t = y - bottom;
    s = s * s * (3.0F - 2.0F * s);
    t = t * t * (3.0F - 2.0F * t);
    return mix(mix(lattice(left, bottom), lattice(left + 1.0F, bottom), s),
               mix(lattice(left, bottom + 1.0F), lattice(left + 1.0F, bottom + 1.0F), s), t);
}

[[gnu::always_inline]] inline Floats octaves(Floats x, Floats y) {
    Floats sum = 0;
    float weight = 0.5;
    for (int octave = 0; octave < 6; ++octave) {
        sum += weight * noise(x, y);
        const Floats turned = y * 1.97F + 3.7F;
        y = x * 1.97F + 3.7F;
        x = turned;
        weight *= 0.5F;
    }
    return sum;
}

}  // namespace

void shadeCloudsByHand(Size size, float time, int row, std::span<float> colors) {
    Floats centres = 0;
    for (int lane = 0; lane < lanes; ++lane) centres[lane] = lane + 0.5F;
    const Floats y = (row + 0.5F) / size.height * 4;
    for (int column = 0; column < size.width; column += lanes) {
        const Floats x = (centres + static_cast<float>(column)) / static_cast<float>(size.width) * 4.0F;
        const Floats density = octaves(x + octaves(x + time, y + time), y + octaves(x - time, y - time));
        const Floats red = density * density;
        const Floats blue = 0.5F + 0.5F * density;
        for (int lane = 0; lane < std::min(lanes, size.width - column); ++lane) {
            std::ranges::copy(std::array{red[lane], density[lane], blue[lane], 1.0F}, &colors[(column + lane) * 4]);
        }
    }
}

}  // namespace kiln
