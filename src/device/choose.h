#pragma once

#include "device/device.h"

namespace kiln {

struct DeviceChoice {
    // auto, cpu, vulkan or vulkan:N.
    std::string id = "auto";
    // For the CPU engine; 0 is every core.
    int threads = 0;
};

// In the order that "auto" prefers them: GPUs, the CPU engine, then Vulkan in software.
std::vector<DeviceInfo> listDevices();

std::unique_ptr<Device> openDevice(const DeviceChoice& choice);

}  // namespace kiln
