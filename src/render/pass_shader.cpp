#include "render/pass_shader.h"

#include <algorithm>

namespace kiln {

PassShader::PassShader(Device& device, const Pass& pass, const KernelOptions& options)
    : glsl_(pass.glsl),
      maxSteps_(options.maxSteps),
      workgroupSize_(workgroupSizeOf(pass)),
      isCompute_(pass.grid),
      writesBuffers_(std::ranges::count(pass.buffers, BufferUse::Access::Write, &BufferUse::access) > 0) {
    const DeviceInfo& info = device.info();
    // Just under the driver's own limit, the guard can still say which loop it was.
    constexpr uint32_t margin = 8;
    isLimitedByDriver_ = info.loopLimit > 0 && info.loopLimit - margin < maxSteps_;
    if (isLimitedByDriver_) maxSteps_ = info.loopLimit - margin;
    PassKernel compiled =
        makePassKernel(pass, options, {info.filtersFloats, info.canPreserveNan, info.canFlushDenormals, info.isGpu});
    kernel_ = device.createKernel(compiled.spirv);
    loopLines_ = std::move(compiled.loopLines);
    filtersInSoftware_ = compiled.filtersInSoftware;
}

void PassShader::prepareTextures(std::vector<Binding>& bindings, PixelTile& tile) const {
    if (!filtersInSoftware_) return;
    for (Binding& binding : bindings) {
        auto* texture = std::get_if<Texture>(&binding.resource);
        if (!texture) continue;
        texture->sampler = {Filter::Nearest, MipFilter::Nearest};
        if (texture->image->layout().format == TexelFormat::RgbaFloat) tile.floatTextures |= 1U << binding.slot;
    }
}

void PassShader::failAtLoop(uint32_t loop, uint32_t stepLimit, const DeviceInfo& device) const {
    const bool isKnown = loop != unknownLoop;
    const Location where = isKnown ? glsl_.origin(loopLines_.at(loop - 1)) : Location{};
    const char* unit = isCompute_ ? "thread" : "pixel";
    if (isKnown && stepLimit < maxSteps_) {
        failAt(where,
               "a loop is endless, or needs more than the {} iterations for one {} that {} can run before its "
               "watchdog resets it; --device cpu has no such limit",
               stepLimit, unit, device.name);
    }
    if (isKnown ? isLimitedByDriver_ : device.loopLimit > 0) {
        failAt(where,
               "a loop is endless, or needs more than the {} iterations for one {} that {} can run; --device cpu has "
               "no such limit",
               device.loopLimit, unit, device.name);
    }
    if (!isKnown) {
        fail("a loop in a shape's code is endless, or needs more than {} iterations{}", maxSteps_,
             device.hasWatchdog ? "; --device cpu allows more" : "");
    }
    failAt(where, "a loop is endless, or needs more than {} iterations for one {}; --max-steps raises the limit",
           maxSteps_, isCompute_ ? unit : "pixel or sample");
}

}  // namespace kiln
