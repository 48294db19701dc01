#pragma once

#include "program/spirv/module.h"

namespace kiln::spirv {

// Refuses a shader whose variables or inlined code are so large that a driver would take minutes and gigabytes to
// compile it.
void checkSizeLimits(const Module& module);

}  // namespace kiln::spirv
