#pragma once

#include "device/cpu/ir/builder.h"

namespace kiln::cpu {

// A cheaper value equal to the pure `node`, or noValue. May reorder the node's operands. No rule changes how a real
// is rounded, though adding zero is dropped even where it would have changed the sign of a zero.
Value simplify(Builder& builder, Node& node);

// Whether one is the other's logical negation.
bool areOpposite(const Builder& builder, Value a, Value b);

}  // namespace kiln::cpu
