#include "device/vulkan/vulkan_kernel.h"

#include <fmt/ranges.h>

#include <bit>
#include "device/vulkan/requirements.h"
#include "program/spirv/reflect.h"

namespace kiln::vulkan {
namespace {

vk::DescriptorType descriptorType(spirv::DescriptorKind kind) {
    switch (kind) {
        case spirv::DescriptorKind::UniformBlock: return vk::DescriptorType::eUniformBuffer;
        case spirv::DescriptorKind::StorageBuffer: return vk::DescriptorType::eStorageBuffer;
        case spirv::DescriptorKind::Texture: break;
    }
    return vk::DescriptorType::eCombinedImageSampler;
}

// A ballot shows which lanes are active, and that is the same on every device only if lanes part and meet just as the
// control flow is written. It is asked for last, since SPIRV-Tools may be too old to read the request.
std::vector<uint32_t> wordsForDriver(const Context& context, spirv::Module module) {
    const bool takesBallots = std::ranges::any_of(module.header, [](const spirv::Instruction& instruction) {
        return instruction.op == spv::OpCapability && instruction.operands[0] == spv::CapabilityGroupNonUniformBallot;
    });
    if (context.canReconverge && takesBallots) {
        constexpr std::array<char, 32> extension = {"SPV_KHR_maximal_reconvergence"};
        constexpr uint32_t maximallyReconverges = 6023;
        const auto name = std::bit_cast<std::array<uint32_t, 8>>(extension);
        module.require({spv::OpExtension, 0, 0, {name.begin(), name.end()}});
        module.entry.push_back({spv::OpExecutionMode, 0, 0, {module.entryFunction(), maximallyReconverges}});
    }
    return module.words();
}

// All that decides whether a driver can use a pipeline cache.
std::string describePipeline(const vk::PhysicalDeviceProperties& device, std::span<const uint32_t> spirv) {
    return fmt::format("{} {} {} {} ", device.vendorID, device.deviceID, device.driverVersion,
                       fmt::join(device.pipelineCacheUUID, ","))
        .append(reinterpret_cast<const char*>(spirv.data()), spirv.size_bytes());
}

vk::raii::Pipeline compilePipeline(const Context& context, std::span<const uint32_t> spirv, vk::PipelineLayout layout,
                                   const vk::raii::PipelineCache& cache) {
    try {
        const vk::raii::ShaderModule shader(
            context.device, vk::ShaderModuleCreateInfo{.codeSize = spirv.size_bytes(), .pCode = spirv.data()});
        return {context.device, cache,
                vk::ComputePipelineCreateInfo{
                    .stage = {.stage = vk::ShaderStageFlagBits::eCompute, .module = *shader, .pName = "main"},
                    .layout = layout}};
    } catch (const vk::DeviceLostError&) {
        throw;
    } catch (const vk::SystemError& error) {
        throw KernelRejected(fmt::format("the driver of {} could not compile the shader (Vulkan error {})",
                                         context.info.name, error.code().value()));
    }
}

}  // namespace

VulkanKernel::VulkanKernel(std::shared_ptr<const Context> owner, std::span<const uint32_t> spirv,
                           const KernelCache& cache)
    : context(std::move(owner)) {
    const vk::raii::Device& device = context->device;
    spirv::Module module(spirv);
    checkRequirements(*context, module);
    std::vector<vk::DescriptorSetLayoutBinding> bindings;
    for (const spirv::Descriptor& resource : spirv::listDescriptors(module)) {
        slots[resource.slot] = descriptorType(resource.kind);
        bindings.push_back({resource.slot, slots[resource.slot], 1, vk::ShaderStageFlagBits::eCompute});
    }
    setLayout = {device, vk::DescriptorSetLayoutCreateInfo{.bindingCount = static_cast<uint32_t>(bindings.size()),
                                                           .pBindings = bindings.data()}};
    layout = {device, vk::PipelineLayoutCreateInfo{.setLayoutCount = 1, .pSetLayouts = &*setLayout}};

    const std::vector<uint32_t> words = wordsForDriver(*context, std::move(module));
    const std::string compiled = cache.findOrMake(describePipeline(context->properties, words), [&] {
        const vk::raii::PipelineCache fresh(device, vk::PipelineCacheCreateInfo{});
        pipeline = compilePipeline(*context, words, *layout, fresh);
        const std::vector<uint8_t> data = fresh.getData();
        return std::string(data.begin(), data.end());
    });
    if (*pipeline) return;
    const vk::raii::PipelineCache found(
        device, vk::PipelineCacheCreateInfo{.initialDataSize = compiled.size(), .pInitialData = compiled.data()});
    pipeline = compilePipeline(*context, words, *layout, found);
}

}  // namespace kiln::vulkan
