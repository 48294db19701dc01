#include "render/stand_ins.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kiln {
namespace {

constexpr float tau = 2 * std::numbers::pi_v<float>;

// From 0 to 1.
float hash(uint32_t x, uint32_t y, uint32_t seed) {
    uint32_t bits = x * 0x9E3779B1U ^ (y + 1) * 0x85EBCA77U ^ (seed + 1) * 0xC2B2AE3DU;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
    bits = (bits ^ bits >> 12) * 0x297A2D39U;
    return static_cast<float>((bits ^ bits >> 15) >> 8) * 0x1p-24F;
}

Color blend(Color under, const Color& over, float share) {
    for (size_t i = 0; i < 4; ++i) under[i] += (over[i] - under[i]) * std::clamp(share, 0.0F, 1.0F);
    return under;
}

// Noise that tiles over the unit square.
float clouds(float u, float v) {
    float sum = 0;
    for (uint32_t cells = 4; cells <= 128; cells *= 2) {
        const float x = u * static_cast<float>(cells);
        const float y = v * static_cast<float>(cells);
        const auto corner = [&](uint32_t right, uint32_t down) {
            return hash((static_cast<uint32_t>(x) + right) % cells, (static_cast<uint32_t>(y) + down) % cells, cells);
        };
        const auto ease = [](float t) { return t * t * (3 - 2 * t); };
        const float across = ease(x - std::floor(x));
        sum += std::lerp(std::lerp(corner(0, 0), corner(1, 0), across), std::lerp(corner(0, 1), corner(1, 1), across),
                         ease(y - std::floor(y))) *
               2 / static_cast<float>(cells);
    }
    return sum;
}

// A sun over hills, with a strip of colours, a grey ramp and a fine grid: edges, gradients and detail for an effect to
// work on. `x` and `y` are in heights from the centre, with y down, and `pixel` is a pixel's size in those.
Color card(float x, float y, float pixel, bool isNight) {
    const auto inside = [&](float distance) { return 0.5F - distance / pixel; };
    Color color = isNight ? blend({0.04F, 0.06F, 0.22F, 1}, {0.16F, 0.58F, 0.62F, 1}, y * 1.5F + 0.75F)
                          : blend({0.33F, 0.2F, 0.55F, 1}, {1, 0.62F, 0.3F, 1}, y * 1.5F + 0.75F);
    const auto toGridLine = [](float along) { return std::abs(along * 10 - std::round(along * 10)) / 10; };
    color = blend(color, {1, 1, 1, 1},
                  0.2F * std::clamp(inside(std::min(toGridLine(x), toGridLine(y)) - 0.0015F), 0.0F, 1.0F));
    const float sunX = x - (isNight ? -0.2F : 0.16F);
    color = blend(color, {1, 0.96F, 0.82F, 1}, inside(std::sqrt(sunX * sunX + (y + 0.13F) * (y + 0.13F)) - 0.17F));
    for (const float hill : {0.0F, 1.0F, 2.0F}) {
        const float ridge =
            0.02F + 0.08F * hill + 0.05F * std::sin(x * (5 + 2 * hill) + hill * 2 + (isNight ? 3.0F : 0.0F));
        const Color far = isNight ? Color{0.1F, 0.36F, 0.42F, 1} : Color{0.78F, 0.27F, 0.26F, 1};
        color = blend(color, blend(far, {0.07F, 0.06F, 0.14F, 1}, hill * 0.42F), inside(ridge - y));
    }
    const float along = x / 0.72F + 0.5F;
    if (along > 0 && along < 1 && y > 0.26F && y < 0.39F) {
        const auto primary = [&](int bit) { return (static_cast<int>(along * 6 + 1) >> bit & 1) != 0 ? 0.92F : 0.12F; };
        color = y < 0.34F ? Color{primary(0), primary(1), primary(2), 1} : Color{along, along, along, 1};
    }
    return color;
}

// Inside a rounded rectangle that leaves a margin.
float cardOpacity(float x, float y, float pixel, float aspect) {
    const float unit = std::min(aspect, 1.0F);
    const float radius = 0.08F * unit;
    const float beyondX = std::max(std::abs(x) - (aspect / 2 - 0.06F * unit - radius), 0.0F);
    const float beyondY = std::max(std::abs(y) - (0.5F - 0.06F * unit - radius), 0.0F);
    return std::clamp(0.5F - (std::sqrt(beyondX * beyondX + beyondY * beyondY) - radius) / (2 * pixel), 0.0F, 1.0F);
}

// The direction through (s, t), each from -1 to 1, on a cube's face, as Vulkan lays faces out.
std::array<float, 3> cubeDirection(int face, float s, float t) {
    const std::array<std::array<float, 3>, 6> directions = {
        {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}};
    auto direction = directions.at(face);
    for (float& component : direction) component /= std::sqrt(1 + s * s + t * t);
    return direction;
}

Color sky(const std::array<float, 3>& direction) {
    const auto [x, y, z] = direction;
    const float pattern = std::sin(9 * x + 3 * std::sin(7 * z)) * std::sin(11 * z + 5 * y);
    const Color air = blend({0.86F, 0.84F, 0.78F, 1}, {0.2F, 0.42F, 0.78F, 1}, y * 1.6F + 0.15F * pattern);
    const Color ground = blend({0.36F, 0.33F, 0.24F, 1}, {0.12F, 0.14F, 0.09F, 1}, 0.3F * pattern - y);
    const float towardsSun = 0.48F * x + 0.64F * y + 0.6F * z;
    return blend(blend(ground, air, (y - 0.05F * pattern) * 30), {1, 0.98F, 0.9F, 1}, (towardsSun - 0.96F) * 35);
}

Color texel(StandIn kind, TextureShape shape, Size size, int column, int row, int layer) {
    const float pixel = 1 / static_cast<float>(size.height);
    const float aspect = static_cast<float>(size.width) * pixel;
    const float u = (static_cast<float>(column) + 0.5F) / static_cast<float>(size.width);
    const float v = (static_cast<float>(row) + 0.5F) * pixel;
    if (kind == StandIn::Black) return {0, 0, 0, 1};
    if (shape == TextureShape::Cube) return sky(cubeDirection(layer, u * 2 - 1, v * 2 - 1));
    if (kind == StandIn::Noise || kind == StandIn::GreyNoise || shape == TextureShape::Volume) {
        const auto noise = [&](int right, int down, int channel) {
            return hash((column + right) % size.width, (row + down) % size.height, layer * 2 + channel);
        };
        if (kind == StandIn::GreyNoise) return {noise(0, 0, 0), noise(0, 0, 0), noise(0, 0, 0), 1};
        // Shaders make 3D noise from one fetch by counting on green being red moved by (37, 17), with y up.
        const int left = size.width * 37 - 37;
        return {noise(0, 0, 0), noise(left, 17, 0), noise(0, 0, 1), noise(left, 17, 1)};
    }
    if (kind == StandIn::IdentityLookup) {
        const auto level = [](int step) { return static_cast<float>(step) / 63; };
        return {level(column % 64), level(row % 64), level(row / 64 * 8 + column / 64), 1};
    }
    if (kind == StandIn::Marble) {
        const float grain = clouds(u, v);
        return blend({0.2F, 0.13F, 0.09F, 1}, {0.82F, 0.7F, 0.55F, 1},
                     grain + 0.25F * std::sin(tau * (2 * u + v) + 14 * grain));
    }
    Color color = card((u - 0.5F) * aspect, v - 0.5F, pixel, kind == StandIn::SecondCard);
    if (kind == StandIn::TestCard) color[3] = cardOpacity((u - 0.5F) * aspect, v - 0.5F, pixel, aspect);
    return color;
}

class StandInMusic : public SoundSource {
public:
    int sampleRate() const override { return defaultSampleRate; }

    void read(double start, int64_t first, std::span<StereoSample> samples) override {
        int64_t index = std::llround(start * defaultSampleRate) + first;
        for (StereoSample& sample : samples) sample.left = sample.right = at(index++);
    }

private:
    static float at(int64_t index) {
        const double time = static_cast<double>(index) / defaultSampleRate;
        const auto tone = [&](double hertz) {
            return std::sin(tau * static_cast<float>(hertz * time - std::floor(hertz * time)));
        };
        const auto since = [&](double period) { return static_cast<float>(time - std::floor(time / period) * period); };
        constexpr std::array roots = {55.0, 55.0, 65.41, 49.0};
        const double root = roots.at(static_cast<int64_t>(std::floor(time / 2)) & 3);
        const float kick =
            std::sin(tau * (50 * since(0.5) - 4 * std::exp(-30 * since(0.5)))) * std::exp(-9 * since(0.5));
        const float hat = (hash(static_cast<uint32_t>(index), 0, 0) * 2 - 1) * (0.1F + std::exp(-25 * since(0.25)));
        const float chord = tone(root * 2) + 0.5F * (tone(root * 8) + tone(root * 12)) + 0.2F * tone(root * 20);
        return 0.45F * kick + 0.2F * hat + 0.12F * chord;
    }
};

}  // namespace

Picture makeStandIn(StandIn kind, TextureShape shape, Size size) {
    int layers = 1;
    if (kind == StandIn::IdentityLookup) size = {512, 512};
    if (shape == TextureShape::Cube) {
        size.width = size.height = std::min(size.height, 256);
        layers = 6;
    } else if (shape == TextureShape::Volume) {
        size.width = size.height = layers = 32;
    }
    Picture picture(size, false, layers);
    size_t index = 0;
    for (int layer = 0; layer < layers; ++layer) {
        for (int row = 0; row < size.height; ++row) {
            for (int column = 0; column < size.width; ++column)
                picture.set(index++, texel(kind, shape, size, column, row, layer));
        }
    }
    return picture;
}

std::unique_ptr<SoundSource> makeStandInMusic() {
    return std::make_unique<StandInMusic>();
}

}  // namespace kiln
