#pragma once

#include "device/device.h"
#include "device/vulkan/vulkan.h"

namespace kiln::vulkan {

// A Vulkan device that has all that every kernel needs.
struct PhysicalDevice {
    vk::raii::PhysicalDevice handle;
    DeviceInfo info;
    vk::PhysicalDeviceProperties properties;
    vk::DriverId driver;
    vk::SubgroupFeatureFlags subgroupOperations;
    // The compute queue's family, then that of the copy engine if there is one.
    std::vector<uint32_t> families;
    // Of the compute queue. With 0 it has no clock.
    uint32_t timestampBits = 0;
    // It is built on another API, as MoltenVK is.
    bool isPortabilitySubset = false;
    // A kernel can ask that lanes run together just where its control flow says that they do.
    bool canReconverge = false;
};

// Vulkan's headers name this only among their provisional extensions.
inline constexpr const char* portabilitySubsetExtension = "VK_KHR_portability_subset";
// This one is newer than Debian 12's headers.
inline constexpr const char* reconvergenceExtension = "VK_KHR_shader_maximal_reconvergence";

// The device of that number in listVulkanDevices(). Fails with what is missing if there is none.
PhysicalDevice choosePhysicalDevice(size_t index);

}  // namespace kiln::vulkan
