#include "media/write/palette.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <random>

namespace kiln {
namespace {

Rgba8 randomColor(std::mt19937& random) {
    return {static_cast<uint8_t>(random()), static_cast<uint8_t>(random()), static_cast<uint8_t>(random()), 255};
}

RC_GTEST_PROP(Palette, KeepsAPictureOfFewColorsExactly, (unsigned seed)) {
    std::mt19937 random(seed);
    std::vector<Rgba8> colors(*rc::gen::inRange(1, 257));
    for (Rgba8& color : colors) color = randomColor(random);
    std::vector<Rgba8> pixels(size_t{40} * 30);
    for (Rgba8& pixel : pixels) pixel = colors[random() % colors.size()];

    const IndexedPicture indexed = quantize({pixels.data(), {40, 30}, 40}, 256);
    for (size_t i = 0; i < pixels.size(); ++i) RC_ASSERT(indexed.palette.at(indexed.indices[i]) == pixels[i]);
}

TEST(Palette, DitheringKeepsTheMeanOfEachBlock) {
    constexpr int side = 256;
    constexpr int block = 16;
    std::vector<Rgba8> pixels;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) pixels.push_back({static_cast<uint8_t>(x), static_cast<uint8_t>(y), 90, 255});
    }
    const IndexedPicture indexed = quantize({pixels.data(), {side, side}, side}, 64);
    EXPECT_LE(indexed.palette.size(), 64);
    // The outer blocks hold colours that no mixture of the palette reaches.
    for (int corner = 2 * block; corner < side - 2 * block; corner += block) {
        double error = 0;
        for (int i = 0; i < block * block; ++i) {
            const size_t at = (corner + i / block) * side + corner + i % block;
            error += indexed.palette.at(indexed.indices[at])[0] - pixels[at][0];
        }
        EXPECT_NEAR(error / (block * block), 0, 1.5);
    }
}

}  // namespace
}  // namespace kiln
