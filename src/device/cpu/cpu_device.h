#pragma once

#include "device/device.h"

namespace kiln {

DeviceInfo cpuDeviceInfo();

// With 0 threads, one for each core that the process may use.
std::unique_ptr<Device> openCpuDevice(int threads);

}  // namespace kiln
