#pragma once

#include <array>

#include "device/cpu/ir/code.h"

namespace kiln::cpu {

// The bits that an arithmetic node gives for operands with these bits, exactly as generated code computes them.
uint64_t evaluate(const Code& code, const Node& node, const std::array<uint64_t, 3>& operands);

}  // namespace kiln::cpu
