#pragma once

#include "device/cpu/codegen/target.h"
#include "device/device.h"
#include "device/kernel_cache.h"

namespace kiln {

DeviceInfo cpuDeviceInfo();

// With 0 threads, one for each core that the process may use, which is also the most.
std::unique_ptr<Device> openCpuDevice(int threads);

// For tests and benchmarks. Any shape runs on any processor, since LLVM splits vectors that are too wide for it.
std::unique_ptr<Device> openCpuDevice(int threads, const cpu::VectorShape& shape, const KernelCache& cache);

}  // namespace kiln
