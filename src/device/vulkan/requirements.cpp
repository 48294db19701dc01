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

}  // namespace

void checkRequirements(const Context& context, const spirv::Module& kernel) {
    for (const spirv::Instruction& instruction : kernel.header) {
        if (instruction.op != spv::OpCapability) continue;
        const Support support = supportOf(context, static_cast<spv::Capability>(instruction.operands[0]));
        if (support.isPresent) continue;
        fail("the shader uses {}, which {} lacks; use --device cpu", support.what, context.info.name);
    }

    const std::vector<spirv::Resource> resources = spirv::listResources(kernel);
    const auto checkCount = [&](spirv::ResourceKind kind, uint32_t limit, std::string_view what) {
        if (const auto count = std::ranges::count(resources, kind, &spirv::Resource::kind); count > limit) {
            fail("this needs {} {}, and {} takes only {}; use --device cpu", count, what, context.info.name, limit);
        }
    };
    const vk::PhysicalDeviceLimits& limits = context.properties.limits;
    checkCount(spirv::ResourceKind::StorageBuffer, limits.maxPerStageDescriptorStorageBuffers, "storage buffers");
    checkCount(spirv::ResourceKind::UniformBlock, limits.maxPerStageDescriptorUniformBuffers, "uniform blocks");
    checkCount(spirv::ResourceKind::Texture,
               std::min(limits.maxPerStageDescriptorSamplers, limits.maxPerStageDescriptorSampledImages), "textures");
}

}  // namespace kiln::vulkan
