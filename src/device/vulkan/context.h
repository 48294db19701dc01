#pragma once

#define VULKAN_HPP_NO_STRUCT_CONSTRUCTORS
#define VULKAN_HPP_NO_STRUCT_SETTERS
#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#define VULKAN_HPP_NO_SMART_HANDLE
#define VULKAN_HPP_NO_TO_STRING
#include <vulkan/vulkan_raii.hpp>

#include "device/device.h"

namespace kiln::vulkan {

// An open Vulkan device.
struct Context {
    explicit Context(size_t index);

    // Prefers memory that also has the `preferred` properties.
    vk::raii::DeviceMemory allocate(const vk::MemoryRequirements& needs, vk::MemoryPropertyFlags required,
                                    vk::MemoryPropertyFlags preferred) const;

    DeviceInfo info;
    vk::PhysicalDeviceLimits limits;
    vk::PhysicalDeviceMemoryProperties memory;
    // The compute queue's family, then that of the copy engine if there is one.
    std::vector<uint32_t> families;
    vk::raii::Device device = nullptr;
};

// Runs `work`, and turns Vulkan's exceptions into Kiln's.
template <typename Work>
auto explainingErrors(const DeviceInfo& info, const Work& work) {
    try {
        return work();
    } catch (const vk::DeviceLostError&) {
        throw DeviceLost(fmt::format("{} has stopped responding; its driver may have reset it", info.name));
    } catch (const vk::OutOfDeviceMemoryError&) {
        fail("{} is out of memory; try a smaller size", info.name);
    } catch (const vk::OutOfHostMemoryError&) {
        fail("the driver of {} is out of memory; try a smaller size", info.name);
    } catch (const vk::SystemError& error) {
        fail("Vulkan failed on {}: {}", info.name, error.what());
    }
}

}  // namespace kiln::vulkan
