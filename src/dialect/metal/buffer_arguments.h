#pragma once

#include "dialect/metal/pass_builder.h"

namespace kiln::metal {

// The value of a pointer or reference to the start of this memory.
Value bindMemory(PassBuilder& pass, const Slot& slot, Variable& memory);

// The value of an argument that is given this buffer.
Value bindBuffer(PassBuilder& pass, const Slot& slot, BufferTable::Buffer& buffer);

// How many elements the buffer has, as an int.
Expr elementCountOf(PassBuilder& pass, const BufferTable::Buffer& buffer);

}  // namespace kiln::metal
