#include "program/pixel_kernel.h"

#include <algorithm>

#include "program/embedded.h"
#include "program/spirv/passes.h"

namespace kiln {

PixelKernel makePixelKernel(const Pass& pass, const KernelOptions& options) {
    const bool usesMipmaps =
        std::ranges::any_of(pass.textures, [](const TextureUse& use) { return use.sampler.mips != MipFilter::None; });

    const bool isPortable = options.math == Math::Portable;
    spirv::Module module = spirv::link(isPortable ? embedded::portable_pixel_kernel_comp : embedded::pixel_kernel_comp,
                                       spirv::Module(pass.spirv));
    spirv::zeroVariables(module);
    spirv::clampIndices(module);
    spirv::lowerFragmentOperations(module, usesMipmaps);
    // No command takes 0, which is for measuring what the guard costs.
    std::vector<int> loopLines =
        options.maxSteps > 0 ? spirv::guardLoops(module, options.maxSteps) : std::vector<int>();
    spirv::defineEdgeCases(module);
    if (options.math != Math::Fast) {
        spirv::expandCompoundArithmetic(module);
        if (isPortable) spirv::usePortableMath(module);
        spirv::forbidContraction(module);
    }
    return {module.words(), std::move(loopLines)};
}

}  // namespace kiln
