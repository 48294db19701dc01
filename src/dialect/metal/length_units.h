#pragma once

#include <map>
#include <set>

#include "metal/ir.h"

namespace kiln::metal {

// What a length or a place is measured in.
enum class LengthUnit { Points, Share };

// A `center` may be in points or run from 0 to 1, and only the code says which. This follows units outward from
// `inPoints`, and gives each uniform the unit of what it is added to or compared with. It only guides defaults.
std::map<const Variable*, LengthUnit> inferLengthUnits(const Module& module, const std::set<const Variable*>& inPoints);

}  // namespace kiln::metal
