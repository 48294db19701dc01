#pragma once

#include "metal/ir.h"

namespace kiln::metal {

Element unsignedOf(int bits);

// The bits of a scalar or a vector, in unsigned lanes as wide as its own.
Expr toBits(const Expr& value);
// From the low bits of each lane.
Expr fromBits(const Expr& bits, const Type& type);

// The number of 16 bits that this rounds to.
double nearestHalf(double value);

}  // namespace kiln::metal
