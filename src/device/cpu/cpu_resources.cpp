#include "device/cpu/cpu_resources.h"

#include <algorithm>
#include <cstring>

namespace kiln::cpu {
namespace {

constexpr int maxLevels = 15;
constexpr size_t headerBytes = 128;

std::vector<size_t> findLevelStarts(const ImageLayout& layout) {
    const auto [least, most] = std::minmax({layout.width, layout.height, layout.depth});
    if (least < 1 || most > maxImageSide || layout.levels < 1 || layout.levels > maxLevels) {
        fail("the CPU engine takes images from 1 to {} texels a side, not {}x{}", maxImageSide, layout.width,
             layout.height);
    }
    std::vector<size_t> starts = {headerBytes};
    for (int level = 0; level < layout.levels; ++level) {
        const auto halved = [&](int side) { return static_cast<size_t>(std::max(side >> level, 1)); };
        const size_t depth = layout.shape == TextureShape::Cube ? 6 : halved(layout.depth);
        starts.push_back(starts.back() +
                         halved(layout.width) * halved(layout.height) * depth * bytesPerTexel(layout.format));
    }
    if (starts.back() > maxResourceBytes)
        fail("an image of {} MiB is too large for the CPU engine", starts.back() >> 20);
    return starts;
}

}  // namespace

CpuImage::CpuImage(const ImageLayout& layout)
    : layout_(layout), levelStarts_(findLevelStarts(layout)), memory_(levelStarts_.back()) {
    std::vector<int32_t> header = {layout.width, layout.height, layout.depth, layout.levels};
    for (int level = 0; level < layout.levels; ++level) header.push_back(levelStarts_[level] / 4);
    std::memcpy(bytes().data(), header.data(), header.size() * sizeof(int32_t));
}

std::span<std::byte> CpuImage::level(int index) const {
    return bytes().subspan(levelStarts_.at(index), levelStarts_.at(index + 1) - levelStarts_[index]);
}

}  // namespace kiln::cpu
