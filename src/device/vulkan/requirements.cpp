#include "device/vulkan/requirements.h"

#include <algorithm>

#include "program/spirv/reflect.h"

namespace kiln::vulkan {
namespace {

struct Support {
    bool isPresent = false;
    std::string_view what;
};

// As the table of capabilities in the specification's appendix "Vulkan Environment for SPIR-V".
Support supportOf(const Context& context, spv::Capability capability) {
    using Operation = vk::SubgroupFeatureFlagBits;
    const auto subgroup = [&](Operation operation, std::string_view what) {
        return Support{static_cast<bool>(context.subgroupOperations & operation), what};
    };
    switch (capability) {
        case spv::CapabilityMatrix:
        case spv::CapabilityShader:
        case spv::CapabilityImageQuery:
        case spv::CapabilityGroupNonUniform:
        case spv::CapabilityGroupNonUniformQuad: return {true};
        case spv::CapabilityFloat64:
            return {context.features.shaderFloat64 == VK_TRUE, "double precision (shaderFloat64)"};
        case spv::CapabilityInt64: return {context.features.shaderInt64 == VK_TRUE, "64-bit integers (shaderInt64)"};
        case spv::CapabilityImageGatherExtended:
            return {context.features.shaderImageGatherExtended == VK_TRUE,
                    "textureGather with a variable offset (shaderImageGatherExtended)"};
        case spv::CapabilitySignedZeroInfNanPreserve: return {context.info.canPreserveNan, "exact NaN and infinity"};
        case spv::CapabilityDenormFlushToZero: return {context.info.canFlushDenormals, "flushing of denormals"};
        case spv::CapabilityGroupNonUniformVote: return subgroup(Operation::eVote, "subgroup votes");
        case spv::CapabilityGroupNonUniformBallot: return subgroup(Operation::eBallot, "subgroup ballots");
        case spv::CapabilityGroupNonUniformArithmetic: return subgroup(Operation::eArithmetic, "subgroup arithmetic");
        case spv::CapabilityGroupNonUniformShuffle: return subgroup(Operation::eShuffle, "subgroup shuffles");
        default:
            fail("the shader uses SPIR-V capability {}, which Kiln does not support on Vulkan",
                 static_cast<int>(capability));
    }
}

uint32_t workgroupWidth(const spirv::Module& kernel) {
    for (const spirv::Instruction& mode : kernel.entry) {
        if (mode.op == spv::OpExecutionMode && mode.operands[1] == spv::ExecutionModeLocalSize) return mode.operands[2];
    }
    return 1;
}

// Kiln's kernels share only words and arrays of them.
size_t sharedBytes(const spirv::Module& kernel) {
    size_t words = 0;
    for (const spirv::Instruction& global : kernel.globals()) {
        if (global.op != spv::OpVariable || global.operands[0] != spv::StorageClassWorkgroup) continue;
        const spirv::Instruction& type = kernel.global(kernel.pointeeOf(global.type));
        words +=
            type.op == spv::OpTypeArray ? static_cast<size_t>(kernel.constantValue(type.operands[1]).value_or(1)) : 1;
    }
    return words * sizeof(uint32_t);
}

}  // namespace

void checkRequirements(const Context& context, const spirv::Module& kernel) {
    for (const spirv::Instruction& instruction : kernel.header) {
        if (instruction.op != spv::OpCapability) continue;
        const Support support = supportOf(context, static_cast<spv::Capability>(instruction.operands[0]));
        if (support.isPresent) continue;
        fail("the shader uses {}, which {} lacks; use --device cpu", support.what, context.info.name);
    }

    const std::vector<spirv::Descriptor> resources = spirv::listDescriptors(kernel);
    const auto check = [&](size_t count, uint32_t limit, std::string_view what) {
        if (count <= limit) return;
        fail("this needs {} {}, and {} takes only {}; use --device cpu", count, what, context.info.name, limit);
    };
    const auto checkCount = [&](spirv::DescriptorKind kind, uint32_t limit, std::string_view what) {
        check(std::ranges::count(resources, kind, &spirv::Descriptor::kind), limit, what);
    };
    const vk::PhysicalDeviceLimits& limits = context.properties.limits;
    checkCount(spirv::DescriptorKind::StorageBuffer, limits.maxPerStageDescriptorStorageBuffers, "storage buffers");
    checkCount(spirv::DescriptorKind::UniformBlock, limits.maxPerStageDescriptorUniformBuffers, "uniform blocks");
    checkCount(spirv::DescriptorKind::Texture,
               std::min(limits.maxPerStageDescriptorSamplers, limits.maxPerStageDescriptorSampledImages), "textures");
    check(workgroupWidth(kernel), std::min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]),
          "threads in a group");
    check(sharedBytes(kernel), limits.maxComputeSharedMemorySize, "bytes of threadgroup memory");
}

}  // namespace kiln::vulkan
