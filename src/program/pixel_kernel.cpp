#include "program/pixel_kernel.h"

#include <algorithm>

#include "program/embedded.h"
#include "program/spirv/passes.h"

namespace kiln {
namespace {

void applyMath(spirv::Module& module, Math math) {
    if (math != Math::Fast) spirv::expandCompoundArithmetic(module);
    if (math == Math::Portable) spirv::usePortableMath(module);
    spirv::removeUnusedFunctions(module);
    if (math != Math::Fast) spirv::forbidContraction(module);
}

}  // namespace

PixelKernel makePixelKernel(const Pass& pass, const KernelOptions& options, const KernelTarget& target) {
    const bool usesMipmaps =
        std::ranges::any_of(pass.textures, [](const TextureUse& use) { return use.sampler.mips != MipFilter::None; });
    const bool isPortable = options.math == Math::Portable;
    PixelKernel kernel{.filtersInSoftware = !pass.textures.empty() && (isPortable || !target.filtersFloats)};

    const spirv::Module fragment(pass.spirv);
    spirv::Module module =
        spirv::link(isPortable ? embedded::portable_pixel_kernel_comp : embedded::pixel_kernel_comp, fragment);
    spirv::zeroVariables(module);
    spirv::clampIndices(module);
    spirv::lowerFragmentOperations(module, usesMipmaps);
    // No command takes 0, which is for measuring what the guard costs.
    if (options.maxSteps > 0) kernel.loopLines = spirv::guardLoops(module);
    spirv::defineEdgeCases(module);
    if (isPortable) {
        spirv::defineUndefinedResults(module, fragment.functions.size());
        if (target.canPreserveNan) spirv::requestFloatControl(module, spv::ExecutionModeSignedZeroInfNanPreserve);
        if (target.canFlushDenormals) spirv::requestFloatControl(module, spv::ExecutionModeDenormFlushToZero);
    }
    if (kernel.filtersInSoftware) {
        spirv::sampleInSoftware(module, pass.textures);
    } else if (target.isGpu) {
        spirv::replaceGradientsByLevels(module, pass.textures);
    }
    applyMath(module, options.math);
    spirv::limitInlining(module);
    kernel.spirv = module.words();
    return kernel;
}

Spirv withPortableMath(std::span<const uint32_t> kernel) {
    spirv::Module module(kernel);
    applyMath(module, Math::Portable);
    return module.words();
}

}  // namespace kiln
