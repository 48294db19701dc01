#pragma once

// What generated code and its caller agree on.

#include <cstddef>
#include <cstdint>

#include "core/geometry.h"
#include "device/cpu/ir/code.h"

namespace kiln::cpu {

// How invocations are laid across vector registers. Several registers to a value hide the latency of each operation.
struct VectorShape {
    // Of 32 bits, in one register: 4, 8 or 16.
    int registerLanes = 4;
    int registers = 2;
    // Conditions live in registers of their own, with a bit to a lane.
    bool hasMaskRegisters = false;

    int lanes() const { return registerLanes * registers; }
};

VectorShape hostVectorShape();

inline constexpr size_t scratchAlignment = 64;
inline constexpr uint32_t noBarrier = 0;

inline size_t scratchBytesOf(const Code& code, int lanes) {
    return divideRoundingUp(size_t{code.scratchWords} * lanes * 4, scratchAlignment) * scratchAlignment;
}

// Runs one vector of invocations. `scratch` has Code::scratchWords vectors. If the kernel has barriers, it then has
// MachineCode::savedBytes more. Their first word starts as noBarrier, and while a call leaves it otherwise, the vector
// is waiting, and is to be called again once the rest of its workgroup has been.
using EntryPoint = void (*)(const uint64_t* frame, void* scratch, uint32_t groupX, uint32_t groupY, uint32_t groupZ,
                            uint32_t firstLocalIndex);
inline constexpr const char* entryPointName = "kiln_kernel";

// The frame is the same for a whole dispatch. It has the address of a byte that ends all loops when it is set, the
// address and size in words of each resource, and then the bits of each of Analysis::inputs.
namespace frame {

inline constexpr size_t stopFlag = 0;

constexpr size_t address(size_t resource) {
    return 1 + 2 * resource;
}

constexpr size_t words(size_t resource) {
    return address(resource) + 1;
}

inline size_t firstInput(const Code& code) {
    return address(code.resources.size());
}

}  // namespace frame

// Every resource is followed by this many zero words. A read that is out of range is moved to them.
inline constexpr size_t paddingWords = 4;

}  // namespace kiln::cpu
