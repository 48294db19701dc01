#include "device/vulkan/context.h"

namespace kiln::vulkan {
namespace {

// VkPhysicalDeviceShaderMaximalReconvergenceFeaturesKHR. A driver with the extension must have the feature.
struct ReconvergenceFeatures {
    uint32_t type = 1000434000;
    void* next = nullptr;
    vk::Bool32 isEnabled = VK_TRUE;
};

vk::PhysicalDeviceFeatures chooseFeatures(const vk::PhysicalDeviceFeatures& offered) {
    return {.robustBufferAccess = offered.robustBufferAccess,
            .shaderImageGatherExtended = offered.shaderImageGatherExtended,
            .shaderFloat64 = offered.shaderFloat64,
            .shaderInt64 = offered.shaderInt64};
}

vk::raii::Device createDevice(const PhysicalDevice& physical, const vk::PhysicalDeviceFeatures& features) {
    const float priority = 1;
    std::vector<vk::DeviceQueueCreateInfo> queues;
    queues.reserve(physical.families.size());
    for (const uint32_t family : physical.families) {
        queues.push_back({.queueFamilyIndex = family, .queueCount = 1, .pQueuePriorities = &priority});
    }
    std::vector<const char*> extensions;
    if (physical.isPortabilitySubset) extensions.push_back(portabilitySubsetExtension);
    if (physical.canReconverge) extensions.push_back(reconvergenceExtension);
    ReconvergenceFeatures reconvergence;
    const vk::PhysicalDeviceVulkan12Features newer{.pNext = physical.canReconverge ? &reconvergence : nullptr,
                                                   .timelineSemaphore = VK_TRUE};
    return {physical.handle, vk::DeviceCreateInfo{.pNext = &newer,
                                                  .queueCreateInfoCount = static_cast<uint32_t>(queues.size()),
                                                  .pQueueCreateInfos = queues.data(),
                                                  .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                                  .ppEnabledExtensionNames = extensions.data(),
                                                  .pEnabledFeatures = &features}};
}

}  // namespace

Context::Context(size_t index)
    : PhysicalDevice(choosePhysicalDevice(index)),
      features(chooseFeatures(handle.getFeatures())),
      memory(handle.getMemoryProperties()),
      device(explainingErrors(info, [&] { return createDevice(*this, features); })) {}

vk::raii::DeviceMemory Context::allocate(const vk::MemoryRequirements& needs, vk::MemoryPropertyFlags required,
                                         vk::MemoryPropertyFlags preferred) const {
    for (const vk::MemoryPropertyFlags wanted : {required | preferred, required}) {
        for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
            if ((needs.memoryTypeBits >> type & 1) == 0 || (memory.memoryTypes[type].propertyFlags & wanted) != wanted)
                continue;
            return {device, vk::MemoryAllocateInfo{.allocationSize = needs.size, .memoryTypeIndex = type}};
        }
    }
    fail("{} has no suitable memory", info.name);
}

}  // namespace kiln::vulkan
