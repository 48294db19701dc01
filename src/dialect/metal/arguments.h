#pragma once

#include "dialect/metal/pass_builder.h"

namespace kiln::metal {

// Values for arguments that an app would supply. Those that are not named as a buffer become parameters of the
// Program, or, if they are textures, its inputs.
std::vector<Value> bindArguments(PassBuilder& pass, const std::vector<Slot>& slots);

bool canBeInput(const Slot& texture);

// Throws if Kiln cannot run its type.
void requireSupported(const Slot& slot);

}  // namespace kiln::metal
