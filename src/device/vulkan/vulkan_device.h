#pragma once

#include "device/device.h"

namespace kiln {

// The Vulkan devices that can run Kiln's kernels, best first. Empty with no loader or no driver.
std::vector<DeviceInfo> listVulkanDevices();

// `index` counts in that list. With KILN_VULKAN_VALIDATION set, the validation layers run and any finding aborts.
std::unique_ptr<Device> openVulkanDevice(size_t index);

}  // namespace kiln
