#pragma once

#include "device/vulkan/physical_device.h"

namespace kiln::vulkan {

// An open Vulkan device.
struct Context : PhysicalDevice {
    explicit Context(size_t index);

    // Prefers memory that also has the `preferred` properties.
    vk::raii::DeviceMemory allocate(const vk::MemoryRequirements& needs, vk::MemoryPropertyFlags required,
                                    vk::MemoryPropertyFlags preferred) const;

    // Those that are enabled.
    vk::PhysicalDeviceFeatures features;
    vk::PhysicalDeviceMemoryProperties memory;
    vk::raii::Device device;
};

// Runs `work`, and turns Vulkan's exceptions into Kiln's.
template <typename Work>
auto explainingErrors(const DeviceInfo& info, const Work& work) {
    try {
        return work();
    } catch (const vk::DeviceLostError&) {
        throw DeviceLost(fmt::format(
            "{} has stopped responding, and its driver may have reset it; try again, or use --device cpu", info.name));
    } catch (const vk::OutOfDeviceMemoryError&) {
        fail("{} is out of memory; try a smaller size", info.name);
    } catch (const vk::OutOfHostMemoryError&) {
        fail("the driver of {} is out of memory; try a smaller size", info.name);
    } catch (const vk::SystemError& error) {
        fail("Vulkan failed on {}: {}", info.name, error.what());
    }
}

}  // namespace kiln::vulkan
