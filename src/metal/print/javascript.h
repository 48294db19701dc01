#pragma once

#include "metal/ir.h"

namespace kiln::metal {

// A JavaScript expression for an object with two functions. `set(values)` takes a flat list of numbers for each of
// `uniforms`, in order. `call(...)` is `entry`. Reals are doubles, and vectors are arrays.
std::string printJavaScript(const Module& module, const Function& entry, const std::vector<const Variable*>& uniforms);

}  // namespace kiln::metal
