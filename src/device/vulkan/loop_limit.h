#pragma once

#include "device/device.h"

namespace kiln::vulkan {

// Some versions of lavapipe end an invocation's loops silently after 65,535 iterations. This finds such a limit by
// running a longer loop, and returns it, or 0 if there is none.
uint32_t measureLoopLimit(Device& device);

}  // namespace kiln::vulkan
