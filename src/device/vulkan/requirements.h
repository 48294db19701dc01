#pragma once

#include "device/vulkan/context.h"
#include "program/spirv/module.h"

namespace kiln::vulkan {

// Fails, naming what is missing, unless the device has every capability and enough bindings for this kernel. A driver
// that is given such a kernel may do anything.
void checkRequirements(const Context& context, const spirv::Module& kernel);

}  // namespace kiln::vulkan
