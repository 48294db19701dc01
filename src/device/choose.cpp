#include "device/choose.h"

#include <algorithm>

#include "core/text.h"
#include "device/cpu/cpu_device.h"
#include "device/vulkan/vulkan_device.h"

namespace kiln {
namespace {

size_t vulkanIndex(const std::string& id) {
    constexpr std::string_view prefix = "vulkan:";
    if (id == "vulkan") return 0;
    const std::string digits = id.starts_with(prefix) ? id.substr(prefix.size()) : "";
    if (digits.empty() || digits.size() > 4 || digits.find_first_not_of("0123456789") != std::string::npos) {
        failUsage("--device takes auto, cpu, vulkan or vulkan:N, not '{}'", id);
    }
    return std::stoul(digits);
}

}  // namespace

std::vector<DeviceInfo> listDevices() {
    std::vector<DeviceInfo> devices = listVulkanDevices();
    devices.insert(std::ranges::find(devices, false, &DeviceInfo::isGpu), cpuDeviceInfo());
    return devices;
}

std::unique_ptr<Device> openDevice(const DeviceChoice& choice) {
    const std::string id = choice.id == "auto" ? listDevices().front().id : choice.id;
    return id == "cpu" ? openCpuDevice(choice.threads) : openVulkanDevice(vulkanIndex(id));
}

void runWithFallback(const DeviceChoice& choice, const Reporter& report,
                     const std::function<void(const DeviceChoice&)>& work) {
    try {
        return work(choice);
    } catch (const KernelRejected& rejection) {
        const std::string& cause = rejection.diagnostics().front().message;
        if (choice.id != "auto") fail("{}; use --device cpu", cause);
        report(warning("{}, so the CPU engine runs it", cause));
    }
    work({"cpu", choice.threads});
}

std::vector<std::string> listUnusableDevices() {
    return listUnusableVulkanDevices();
}

}  // namespace kiln
