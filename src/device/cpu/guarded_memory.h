#pragma once

#include <cstddef>
#include <span>

namespace kiln::cpu {

// Zeroed memory for generated code, aligned to 64 bytes, between two pages that fault. Sanitizers cannot see into that
// code, so these pages are what would expose an index that escaped its check. The padding that target.h asks for
// follows the bytes, and the second page follows that.
class GuardedMemory {
public:
    explicit GuardedMemory(size_t size);
    GuardedMemory(const GuardedMemory&) = delete;
    GuardedMemory& operator=(const GuardedMemory&) = delete;
    ~GuardedMemory();

    std::span<std::byte> bytes() const { return bytes_; }

private:
    std::span<std::byte> mapping_;
    std::span<std::byte> bytes_;
};

}  // namespace kiln::cpu
