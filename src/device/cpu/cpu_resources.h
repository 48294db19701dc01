#pragma once

#include "device/cpu/guarded_memory.h"
#include "device/device.h"

namespace kiln::cpu {

// Generated code indexes words with a signed 32-bit number.
inline constexpr size_t maxResourceBytes = (size_t{8} << 30) - 4096;
inline constexpr int maxImageSide = 16384;

class CpuBuffer : public Buffer {
public:
    explicit CpuBuffer(size_t size) : memory_(size) {}

    size_t size() const override { return memory_.bytes().size(); }
    std::span<std::byte> bytes() override { return memory_.bytes(); }

private:
    GuardedMemory memory_;
};

// The header that library/texels.glsl reads, and then each level's texels, tightly packed.
class CpuImage : public Image {
public:
    explicit CpuImage(const ImageLayout& layout);

    const ImageLayout& layout() const override { return layout_; }
    std::span<std::byte> bytes() const { return memory_.bytes(); }
    std::span<std::byte> level(int index) const;

private:
    ImageLayout layout_;
    // In bytes, with the end of the last level at the back.
    std::vector<size_t> levelStarts_;
    GuardedMemory memory_;
};

}  // namespace kiln::cpu
