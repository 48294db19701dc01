#include "render/device_texture.h"

#include <algorithm>
#include <bit>

#include "render/embedded.h"

namespace kiln {
namespace {

using Extent = std::array<int32_t, 3>;

struct Levels {
    Extent fromSize;
    uint32_t isFloat;
    Extent toSize;
};

Extent extentOf(const ImageLayout& layout, int level) {
    const auto halved = [&](int side) { return std::max(side >> level, 1); };
    return {halved(layout.width), halved(layout.height),
            layout.shape == TextureShape::Volume ? halved(layout.depth) : layout.depth};
}

size_t bytesOf(const ImageLayout& layout, int level) {
    const auto [width, height, depth] = extentOf(layout, level);
    return bytesPerTexel(layout.format) * width * height * depth;
}

std::span<const uint32_t> halvingKernel(Mipmaps mipmaps) {
    if (mipmaps != Mipmaps::Portable) return embedded::halve_comp;
    static const Spirv portable = withPortableMath(embedded::portable_halve_comp);
    return portable;
}

}  // namespace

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
        const Levels levels = {extentOf(layout(), level - 1), layout().format == TexelFormat::RgbaFloat,
                               extentOf(layout(), level)};
        const std::shared_ptr<Buffer>& from = level == 1 ? texels : smallerLevels_.at((level - 1) % 2);
        const std::shared_ptr<Buffer>& to = smallerLevels_.at(level % 2);
        const auto side = [&](size_t axis) { return static_cast<uint32_t>(levels.toSize.at(axis)); };
        queue.add(Dispatch{queue.kernel(halvingKernel(mipmaps_)),
                           {{0, uniformBytes(levels)}, {1, from}, {2, to}},
                           {divideRoundingUp(side(0), 64U), side(1), side(2)}});
        queue.add(CopyToImage{to, image_, level});
    }
}

void DeviceTexture::upload(WorkQueue& queue, std::span<const std::byte> texels) {
    const std::shared_ptr<Buffer> buffer = staging_.take(queue, byteCount());
    std::ranges::copy(texels, buffer->bytes().begin());
    fillFrom(queue, buffer);
}

}  // namespace kiln
