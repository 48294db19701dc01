#pragma once

// How values lie in memory, which is made of 32-bit words.

#include "device/cpu/ir/builder.h"
#include "device/cpu/spirv/module.h"

namespace kiln::cpu::spirv {

// Of a type that has no layout of its own, as in shared memory.
uint32_t packedWords(const Module& module, Id type);

// The words from one part of an array, matrix or vector to the next, inside a member with this layout.
uint32_t strideInBuffer(const Module& module, Id type, const MemberLayout& layout);

// Appends the word at which each scalar of a value begins.
void listWordOffsets(const Module& module, Id type, const MemberLayout& layout, uint32_t start,
                     std::vector<uint32_t>& offsets);

// One Int or Float, or two Ints for a wide scalar.
std::vector<Value> toWords(Builder& builder, Value value);
Value fromWords(Builder& builder, Type type, Value low, Value high);

}  // namespace kiln::cpu::spirv
