// The two ways in which a kernel becomes a pass.
#pragma once

#include "dialect/metal/pass_builder.h"

namespace kiln::metal {

// One run of a kernel, and the buffer that each of its arguments is given: null for one that takes something else.
struct KernelCall {
    const Signature& kernel;
    PassDirective directive;
    std::vector<BufferTable::Buffer*> buffers;

    // The index of the first argument that can write its buffer.
    std::optional<size_t> firstWritable() const;
};

Pass buildComputePass(Draft& draft, const KernelCall& call);

// A pixel pass, for a kernel that writes only its own pixel of one texture2d. Without a buffer for that, it draws the
// picture. Throws for any other kernel.
Pass buildOwnPixelPass(Draft& draft, const KernelCall& call);

// The value of an argument that does not come from the grid, and is not threadgroup memory.
Value bindKernelArgument(PassBuilder& pass, const KernelCall& call, size_t index);

// As in stride=4.
bool isConstantFor(const Slot& slot, const PassDirective::Binding& binding);
bool isThreadgroupMemory(const Slot& slot);

}  // namespace kiln::metal
