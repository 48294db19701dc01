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

// Runs `work` on the chosen device. If "auto" chose a GPU whose driver rejects a kernel, it warns, and runs `work`
// again on the CPU engine.
void runWithFallback(const DeviceChoice& choice, const Reporter& report,
                     const std::function<void(const DeviceChoice&)>& work);

// Why each GPU or driver that listDevices() leaves out cannot be used.
std::vector<std::string> listUnusableDevices();

}  // namespace kiln
