#include "device/vulkan/loop_limit.h"

#include <cstring>

#include "device/embedded.h"

namespace kiln::vulkan {

uint32_t measureLoopLimit(Device& device) {
    constexpr uint32_t wanted = 100'000;
    std::array<uint32_t, 2> counts = {};
    const std::shared_ptr<Buffer> buffer = device.createBuffer(sizeof counts, Memory::Download);
    const Dispatch loop{device.createKernel(embedded::count_iterations_comp), {{0, buffer}}};
    device.submit({FillBuffer{buffer, wanted}, loop})->wait();
    std::memcpy(counts.data(), buffer->bytes().data(), sizeof counts);
    return counts[1] < wanted ? counts[1] : 0;
}

}  // namespace kiln::vulkan
