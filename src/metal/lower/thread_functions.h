#pragma once

#include "metal/builder.h"

namespace kiln::metal {

// The functions of prelude/threads.metal that have no body: atomics, barriers, and what SIMD groups are built on.
class ThreadFunctions {
public:
    explicit ThreadFunctions(Builder& builder) : builder_(builder) {}

    // Nothing if `name` is not one of them.
    std::optional<Value> call(const std::string& name, const Type& result, const std::vector<Value>& arguments);
    // A pointer to two words of threadgroup memory for each thread.
    Value simdMemory();

private:
    Value atomic(const std::string& operation, const Type& result, const std::vector<Value>& arguments);

    Builder& builder_;
    Variable* simdMemory_ = nullptr;
};

}  // namespace kiln::metal
