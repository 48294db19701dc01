#include <cmath>
#include <random>

#include "harness.h"

namespace kiln::test {
namespace {

using Vec4 = std::array<float, 4>;
using Texel = std::array<int, 3>;

// An image of random bytes, with the Vulkan specification's sampling formulas.
class Picture {
public:
    Picture(Device& device, const ImageLayout& layout) : image(device.createImage(layout)) {
        std::mt19937 random(1);
        for (int level = 0; level < layout.levels; ++level) {
            const Texel size = sizeOf(level);
            std::vector<uint8_t>& bytes = levels_.emplace_back(size[0] * size[1] * size[2] * 4);
            std::vector<float> floats;
            floats.reserve(bytes.size());
            for (uint8_t& byte : bytes) floats.push_back((byte = random()) / 255.0F);
            const auto from = layout.format == TexelFormat::Rgba8 ? upload(device, bytes) : upload(device, floats);
            device.submit({CopyToImage{from, image, level}})->wait();
        }
    }

    Texel sizeOf(int level) const {
        const ImageLayout& layout = image->layout();
        return {std::max(layout.width >> level, 1), std::max(layout.height >> level, 1),
                layout.shape == TextureShape::Cube ? 6 : std::max(layout.depth >> level, 1)};
    }

    float texel(int level, Texel place, int channel) const {
        const Texel size = sizeOf(level);
        return levels_[level][((place[2] * size[1] + place[1]) * size[0] + place[0]) * 4 + channel] / 255.0F;
    }

    // The place's last component is the level of detail.
    float sample(const Sampler& sampler, const Vec4& place, int channel) const {
        const int last = static_cast<int>(levels_.size()) - 1;
        const float lod = sampler.mips == MipFilter::None ? 0 : std::clamp<float>(place[3], 0, last);
        const int level = sampler.mips == MipFilter::Nearest ? std::lround(lod) : static_cast<int>(lod);
        const float first = filter(sampler, level, place, channel);
        if (sampler.mips != MipFilter::Linear || level == last) return first;
        return std::lerp(first, filter(sampler, level + 1, place, channel), lod - level);
    }

    std::shared_ptr<Image> image;

private:
    static std::optional<int> wrapped(int index, int size, Wrap wrap) {
        const int inDoublePeriod = (index % (2 * size) + 2 * size) % (2 * size);
        if (wrap == Wrap::Repeat) return inDoublePeriod % size;
        if (wrap == Wrap::Mirror) return std::min(inDoublePeriod, 2 * size - 1 - inDoublePeriod);
        if (wrap == Wrap::Transparent && (index < 0 || index >= size)) return std::nullopt;
        return std::clamp(index, 0, size - 1);
    }

    float filter(const Sampler& sampler, int level, const Vec4& place, int channel) const {
        const Texel size = sizeOf(level);
        const int axes = image->layout().shape == TextureShape::Volume ? 3 : 2;
        float sum = 0;
        for (int corner = 0; corner < 1 << axes; ++corner) {
            Texel at = {};
            float weight = 1;
            for (int axis = 0; axis < axes; ++axis) {
                const float scaled = place[axis] * size[axis];
                const float among = sampler.filter == Filter::Linear ? scaled - 0.5F : std::floor(scaled);
                const int side = corner >> axis & 1;
                const auto index = wrapped(static_cast<int>(std::floor(among)) + side, size[axis],
                                           axis == 0 ? sampler.wrapS : sampler.wrapT);
                weight *= index ? std::abs(1 - side - (among - std::floor(among))) : 0;
                at[axis] = index.value_or(0);
            }
            sum += weight * texel(level, at, channel);
        }
        return sum;
    }

    std::vector<std::vector<uint8_t>> levels_;
};

// Filter weights may have as few as eight bits.
constexpr float tolerance = 0.015F;

std::shared_ptr<Kernel> reader(Device& device, const std::string& sampler, const std::string& read) {
    return device.createKernel(kernelNamed("sample", {"SAMPLER " + sampler, "READ " + read}));
}

Vec4 readAt(Device& device, const std::shared_ptr<Kernel>& kernel, const Texture& texture, const Vec4& place) {
    return run<Vec4>(device, kernel, 64, {{1, upload(device, std::vector(64, place))}, {2, texture}})[63];
}

void expectSamples(Device& device, const std::shared_ptr<Kernel>& kernel, const Picture& picture,
                   const Sampler& sampler) {
    // Away from the boundaries between texels and between levels, where either side would be right.
    std::mt19937 random(2);
    const auto coordinate = [&] { return (static_cast<int>(random() % 600) - 240 + 0.37F) / 120; };
    std::vector<Vec4> places(256);
    for (Vec4& place : places) place = {coordinate(), coordinate(), coordinate(), random() % 16 / 4.0F - 0.625F};

    const auto results =
        run<Vec4>(device, kernel, places.size(), {{1, upload(device, places)}, {2, Texture{picture.image, sampler}}});
    for (size_t index = 0; index < places.size(); ++index) {
        for (int channel = 0; channel < 4; ++channel) {
            ASSERT_NEAR(results[index][channel], picture.sample(sampler, places[index], channel), tolerance)
                << testing::PrintToString(places[index]) << testing::PrintToString(sampler);
        }
    }
}

const std::vector<Sampler> samplers = {
    {Filter::Linear, MipFilter::Linear, Wrap::Repeat, Wrap::Repeat},
    {Filter::Linear, MipFilter::None, Wrap::Clamp, Wrap::Mirror},
    {Filter::Linear, MipFilter::Nearest, Wrap::Transparent, Wrap::Transparent},
    {Filter::Nearest, MipFilter::None, Wrap::Repeat, Wrap::Clamp},
    {Filter::Nearest, MipFilter::Linear, Wrap::Mirror, Wrap::Transparent},
};

TEST_P(EveryDevice, SamplesFlatImages) {
    const auto kernel = reader(device(), "sampler2D", "textureLod(image, p.xy, p.w)");
    for (const TexelFormat format : {TexelFormat::Rgba8, TexelFormat::RgbaFloat}) {
        const Picture picture(device(), {TextureShape::Flat, format, 12, 5, 1, 3});
        for (const Sampler& sampler : samplers) expectSamples(device(), kernel, picture, sampler);
    }
}

TEST_P(EveryDevice, SamplesVolumes) {
    const auto kernel = reader(device(), "sampler3D", "textureLod(image, p.xyz, p.w)");
    const Picture picture(device(), {TextureShape::Volume, TexelFormat::Rgba8, 6, 4, 5, 2});
    for (const Sampler& sampler : samplers) expectSamples(device(), kernel, picture, sampler);
}

TEST_P(EveryDevice, FetchesGathersAndMeasuresImages) {
    const Picture picture(device(), {TextureShape::Flat, TexelFormat::RgbaFloat, 16, 8, 1, 4});
    const Texture texture{picture.image, {Filter::Linear, MipFilter::Nearest, Wrap::Repeat, Wrap::Repeat}};
    const auto read = [&](const std::string& expression, const Vec4& place) {
        return readAt(device(), reader(device(), "sampler2D", expression), texture, place);
    };
    const auto green = [&](int x, int y, int level = 0) { return picture.texel(level, {x, y, 0}, 1); };

    EXPECT_EQ(read("vec4(textureSize(image, int(p.x)), textureQueryLevels(image), 0)", {1}), (Vec4{8, 4, 4, 0}));
    EXPECT_EQ(read("texelFetchOffset(image, ivec2(p), int(p.z), ivec2(1, -1))", {2, 3, 1})[1], green(3, 2, 1));
    EXPECT_EQ(read("textureGather(image, p.xy, 1)", {0, 0.5}),
              (Vec4{green(15, 4), green(0, 4), green(0, 3), green(15, 3)}));
    EXPECT_EQ(read("textureLodOffset(image, p.xy, 0.0, ivec2(-3, 2))", {1.5 / 16, 0.5 / 8})[1], green(14, 2));
    EXPECT_EQ(read("textureProjLod(image, p.xyz, 0.0)", {3.0 / 16, 1.0 / 8, 2})[1], green(1, 0));
    // Four texels to a pixel is level 2.
    EXPECT_EQ(read("textureGrad(image, p.xy, vec2(p.z, 0), vec2(0, p.w))", {0.375, 0.75, 1.0 / 16, 0.5})[1],
              green(1, 1, 2));
}

TEST_P(EveryDevice, SamplesCubesWithoutSeams) {
    const Picture picture(device(), {TextureShape::Cube, TexelFormat::Rgba8, 4, 4, 6, 2});
    const Texture texture{picture.image, {Filter::Linear, MipFilter::Nearest}};
    const auto kernel = reader(device(), "samplerCube", "textureLod(image, p.xyz, p.w)");
    const auto red = [&](const Vec4& direction) { return readAt(device(), kernel, texture, direction)[0]; };

    // Toward column 3, row 1 of each face.
    constexpr float s = 0.75;
    constexpr float t = -0.25;
    const std::vector<Vec4> directions = {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}};
    for (int face = 0; face < 6; ++face)
        EXPECT_NEAR(red(directions[face]), picture.texel(0, {3, 1, face}, 0), tolerance);
    EXPECT_NEAR(red({1, -t, 1}), (picture.texel(0, {0, 1, 0}, 0) + picture.texel(0, {3, 1, 4}, 0)) / 2, tolerance);

    const auto byGradient =
        reader(device(), "samplerCube", "textureGrad(image, p.xyz, vec3(p.w, 0, 0), vec3(0, p.w, 0))");
    EXPECT_NEAR(readAt(device(), byGradient, texture, {0.5, 0.5, 1, 1})[0], picture.texel(1, {1, 0, 4}, 0), tolerance);
}

}  // namespace
}  // namespace kiln::test
