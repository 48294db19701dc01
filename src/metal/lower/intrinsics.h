#pragma once

#include "metal/builder.h"

namespace kiln::metal {

// A call to a free function that the prelude declares without a body. Its arguments are already converted.
Value callIntrinsic(Builder& builder, const std::string& name, const Type& result, std::vector<Expr> arguments);

}  // namespace kiln::metal
