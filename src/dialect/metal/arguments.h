#pragma once

#include "dialect/metal/pass_builder.h"

namespace kiln::metal {

// Values for arguments that an app would supply. Data becomes parameters of the Program, and textures its inputs.
std::vector<Value> bindArguments(PassBuilder& pass, const std::vector<Slot>& slots);

// Throws if Kiln cannot run its type.
void requireSupported(const Slot& slot);

}  // namespace kiln::metal
