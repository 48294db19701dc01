#pragma once

#include <map>

#include "device/kernel_cache.h"
#include "device/vulkan/context.h"

namespace kiln::vulkan {

struct VulkanKernel : Kernel {
    VulkanKernel(std::shared_ptr<const Context> owner, std::span<const uint32_t> spirv, const KernelCache& cache);

    // A kernel whose compiling was abandoned may outlive its Device.
    std::shared_ptr<const Context> context;
    std::map<uint32_t, vk::DescriptorType> slots;
    vk::raii::DescriptorSetLayout setLayout = nullptr;
    vk::raii::PipelineLayout layout = nullptr;
    vk::raii::Pipeline pipeline = nullptr;
};

}  // namespace kiln::vulkan
