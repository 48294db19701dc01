#include "render/device_texture.h"

#include <algorithm>
#include <bit>

#include "render/embedded.h"

namespace kiln {
namespace {

// As in kernels/halve.glsl.
struct Levels {
    std::array<int32_t, 4> from;
    std::array<int32_t, 4> to;
    uint32_t isFloat;
};

Extent extentOf(const ImageLayout& layout, int level) {
    return extentOfLevel({layout.width, layout.height, layout.depth}, layout.shape, level);
}

size_t bytesOf(const ImageLayout& layout, int level) {
    return bytesPerTexel(layout.format) * countOf(extentOf(layout, level));
}

std::span<const uint32_t> halvingKernel(bool isPortable) {
    if (!isPortable) return embedded::halve_comp;
    static const Spirv portable = withPortableMath(embedded::portable_halve_comp);
    return portable;
}

}  // namespace

Mipmaps mipmapsFor(std::span<const TextureUse> uses, Math math) {
    if (std::ranges::all_of(uses, [](const TextureUse& use) { return use.sampler.mips == MipFilter::None; }))
        return Mipmaps::None;
    return math == Math::Portable ? Mipmaps::Portable : Mipmaps::Native;
}

void halveLevel(WorkQueue& queue, const LevelInBuffer& from, const LevelInBuffer& to, TexelFormat format,
                bool isPortable) {
    const auto describe = [](const LevelInBuffer& level) {
        const auto side = [&](size_t axis) { return static_cast<int32_t>(level.extent.at(axis)); };
        return std::array{side(0), side(1), side(2), static_cast<int32_t>(level.firstTexel)};
    };
    const Levels levels = {describe(from), describe(to), format == TexelFormat::RgbaFloat};
    // The least that Vulkan allows along one axis.
    constexpr int64_t mostAcross = 65535;
    const int64_t groups = divideRoundingUp(countOf(to.extent), int64_t{64});
    const int64_t rows = divideRoundingUp(groups, mostAcross);
    queue.add(Dispatch{queue.kernel(halvingKernel(isPortable)),
                       {{0, uniformBytes(levels)}, {1, from.buffer}, {2, to.buffer}},
                       {static_cast<uint32_t>(divideRoundingUp(groups, rows)), static_cast<uint32_t>(rows), 1}});
}

DeviceTexture::DeviceTexture(Device& device, ImageLayout layout, Mipmaps mipmaps, std::string_view what)
    : mipmaps_(mipmaps) {
    const DeviceInfo& info = device.info();
    const int longest =
        std::max({layout.width, layout.height, layout.shape == TextureShape::Volume ? layout.depth : 1});
    if (longest > info.maxImageSide || bytesOf(layout, 0) > info.maxBufferBytes) {
        fail("{} is too large for {}: it is {}x{} and takes {} MiB, and the limits are {} pixels on a side and {} MiB",
             what, info.name, layout.width, layout.height, bytesOf(layout, 0) >> 20, info.maxImageSide,
             info.maxBufferBytes >> 20);
    }
    layout.levels = mipmaps != Mipmaps::None ? static_cast<int>(std::bit_width(static_cast<unsigned>(longest))) : 1;
    image_ = device.createImage(layout);
    for (int level = 1; level < std::min(layout.levels, 3); ++level) {
        smallerLevels_.at(level % 2) = device.createBuffer(bytesOf(layout, level), Memory::Device);
    }
}

size_t DeviceTexture::byteCount() const {
    return bytesOf(layout(), 0);
}

void DeviceTexture::fillFrom(WorkQueue& queue, const std::shared_ptr<Buffer>& texels) {
    queue.add(CopyToImage{texels, image_, 0});
    for (int level = 1; level < layout().levels; ++level) {
        const std::shared_ptr<Buffer>& from = level == 1 ? texels : smallerLevels_.at((level - 1) % 2);
        const std::shared_ptr<Buffer>& to = smallerLevels_.at(level % 2);
        halveLevel(queue, {from, extentOf(layout(), level - 1)}, {to, extentOf(layout(), level)}, layout().format,
                   mipmaps_ == Mipmaps::Portable);
        queue.add(CopyToImage{to, image_, level});
    }
}

void DeviceTexture::upload(WorkQueue& queue, std::span<const std::byte> texels) {
    const std::shared_ptr<Buffer> buffer = staging_.take(queue, byteCount());
    std::ranges::copy(texels, buffer->bytes().begin());
    fillFrom(queue, buffer);
}

}  // namespace kiln
