#pragma once

#include "metal/builder.h"

namespace kiln::metal {

// How the arguments of one call reach a function that has only value and in-out parameters.
//
// A place that overlaps no other is passed as it is. Where two may overlap, the variable that holds them is passed
// once and both are found again inside it, so that a write through one is seen through the other. A function is
// lowered once for each `shape`.
struct Passing {
    // What the function's own parameters stand for, inside it.
    std::vector<Value> inside;
    std::vector<Variable*> parameters;
    std::vector<Expr> arguments;
    std::string shape;
};

Passing pass(Builder& builder, const std::vector<Value>& arguments, const std::vector<std::string>& names);

}  // namespace kiln::metal
