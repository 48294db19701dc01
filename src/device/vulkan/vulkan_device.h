#pragma once

#include "device/device.h"

namespace kiln {

// The Vulkan devices that can run Kiln's kernels, best first. Empty with no loader or no driver.
std::vector<DeviceInfo> listVulkanDevices();
// A sentence for each of the others, or for the missing loader or driver.
std::vector<std::string> listUnusableVulkanDevices();

// `index` counts in that list. With KILN_VULKAN_VALIDATION set, the validation layers run and any finding aborts.
std::unique_ptr<Device> openVulkanDevice(size_t index);

}  // namespace kiln
