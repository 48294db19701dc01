#include "program/pixel_kernel.h"

#include <algorithm>

#include "core/text.h"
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

spirv::Module linkPass(const Pass& pass, const spirv::Module& shader, bool isPortable) {
    using namespace embedded;
    if (!pass.grid) return spirv::link(isPortable ? portable_pixel_kernel_comp : pixel_kernel_comp, shader);
    return spirv::linkCompute(isPortable ? portable_compute_kernel_comp : compute_kernel_comp, shader,
                              workgroupSizeOf(pass));
}

}  // namespace

PassKernel makePassKernel(const Pass& pass, const KernelOptions& options, const KernelTarget& target) {
    const bool isPortable = options.math == Math::Portable;
    PassKernel kernel{.filtersInSoftware = !pass.textures.empty() && (isPortable || !target.filtersFloats)};

    const spirv::Module shader(pass.spirv);
    spirv::Module module = linkPass(pass, shader, isPortable);
    spirv::zeroVariables(module);
    spirv::clampIndices(module);
    if (!pass.grid) {
        const auto usesMipmaps = [](const TextureUse& use) { return use.sampler.mips != MipFilter::None; };
        spirv::lowerFragmentOperations(module, std::ranges::any_of(pass.textures, usesMipmaps));
    }
    // No command takes 0, which is for measuring what the guard costs.
    if (options.maxSteps > 0) kernel.loopLines = spirv::guardLoops(module);
    spirv::defineEdgeCases(module);
    if (isPortable) {
        spirv::defineUndefinedResults(module, shader.functions.size());
        if (target.canPreserveNan) spirv::requestFloatControl(module, spv::ExecutionModeSignedZeroInfNanPreserve);
        if (target.canFlushDenormals) spirv::requestFloatControl(module, spv::ExecutionModeDenormFlushToZero);
    }
    if (kernel.filtersInSoftware) {
        spirv::sampleInSoftware(module, pass.textures);
    } else if (target.isGpu) {
        spirv::replaceGradientsByLevels(module, pass.textures);
    }
    applyMath(module, options.math);
    // Marking functions DontInline would save compile time, but NVIDIA's driver then draws some shaders wrongly, or
    // hangs.
    kernel.spirv = module.words();
    return kernel;
}

uint32_t workgroupSizeOf(const Pass& pass) {
    constexpr uint32_t least = pixelGroupSide * pixelGroupSide;
    return pass.grid ? divideRoundingUp(static_cast<uint32_t>(countOf(pass.grid->group)), least) * least : least;
}

uint32_t groupCountOf(const Pass& pass, const Extent& threads) {
    Extent groups;
    for (size_t axis = 0; axis < groups.size(); ++axis)
        groups.at(axis) = divideRoundingUp(threads.at(axis), pass.grid->group.at(axis));
    if (countOf(groups) * workgroupSizeOf(pass) > INT32_MAX) {
        failAt(pass.location, "'{}' would run {} threads, and the limit is {}, with each group counted as {}",
               pass.name, format(threads), INT32_MAX, workgroupSizeOf(pass));
    }
    return static_cast<uint32_t>(countOf(groups));
}

std::string portableMathLibrary() {
    using namespace embedded;
    const std::string text = replaceAll(portable_math_glsl, "#include \"program/library/packing.glsl\"", packing_glsl);
    return replaceAll(text, "#include \"program/library/transcendental.glsl\"", transcendental_glsl);
}

Spirv withPortableMath(std::span<const uint32_t> kernel) {
    spirv::Module module(kernel);
    applyMath(module, Math::Portable);
    return module.words();
}

}  // namespace kiln
