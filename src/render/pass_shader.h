#pragma once

#include "device/device.h"
#include "program/pixel_kernel.h"

namespace kiln {

// A pass, compiled for a device.
class PassShader {
public:
    PassShader(Device& device, const Pass& pass, const KernelOptions& options);
    // A kernel that has a pixel kernel's bindings, keeps to a loop limit of its own, and reports an overrun as
    // unknownLoop.
    PassShader(std::shared_ptr<Kernel> kernel, uint32_t ownLimit) : kernel_(std::move(kernel)), maxSteps_(ownLimit) {}

    const std::shared_ptr<Kernel>& kernel() const { return kernel_; }
    uint32_t workgroupSize() const { return workgroupSize_; }
    // A compute pass, or any that writes a buffer, changes what it reads, so it cannot be done again.
    bool canBeRedone() const { return !isCompute_ && !writesBuffers_; }
    // The most that PixelTile::maxSteps may be. 0 if the kernel never reads it.
    uint32_t highestStepLimit() const { return loopLines_.empty() ? 0 : maxSteps_; }

    // Fits the bindings and the tile to the way that the kernel reads its textures.
    void prepareTextures(std::vector<Binding>& bindings, PixelTile& tile) const;

    // `loop` is the low half of the fault word, and `stepLimit` the limit that it reached.
    [[noreturn]] void failAtLoop(uint32_t loop, uint32_t stepLimit, const DeviceInfo& device) const;

private:
    std::shared_ptr<Kernel> kernel_;
    GlslText glsl_;
    std::vector<int> loopLines_;
    uint32_t maxSteps_;
    uint32_t workgroupSize_ = pixelGroupSide * pixelGroupSide;
    bool isCompute_ = false;
    bool writesBuffers_ = false;
    bool isLimitedByDriver_ = false;
    bool filtersInSoftware_ = false;
};

}  // namespace kiln
