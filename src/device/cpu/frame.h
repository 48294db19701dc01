#pragma once

#include <deque>

#include "device/cpu/cpu_kernel.h"

namespace kiln::cpu {

// What a kernel reads that is the same for a whole dispatch, laid out as target.h describes. Making one does the
// kernel's invariant work, by interpreting it: that is quicker than compiling what runs only once.
class Frame {
public:
    Frame(const Variant& variant, const Dispatch& dispatch);

    const std::vector<uint64_t>& entries() const { return entries_; }

private:
    void bind(uint32_t resource, std::span<const std::byte> bytes);
    void bind(uint32_t resource, ResourceKind kind, const Binding& binding);
    void evaluateInvariants(const Variant& variant, const Dispatch& dispatch);

    std::vector<uint64_t> entries_;
    std::vector<std::span<const uint32_t>> resources_;
    std::vector<uint32_t> tables_;
    std::deque<std::vector<std::byte>> uniformBlocks_;
};

}  // namespace kiln::cpu
