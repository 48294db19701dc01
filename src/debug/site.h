#pragma once

#include "debug/data_type.h"
#include "debug/source_line.h"

namespace kiln::debug {

// A place in a shader at which a trace takes a step.
struct Site {
    enum class Kind {
        // A function begins, and then each of its parameters has a step.
        Enter,
        Parameter,
        Assignment,
        // To a buffer, at a byte offset.
        Store,
        Call,
        Return,
        Branch,
        // Its value counts from 1.
        Iteration,
        // break, continue or discard.
        Jump,
    };

    // An index into an array or a matrix that is known only when it runs.
    struct Index {
        size_t length = 0;
        // In scalars.
        size_t stride = 0;
    };

    Kind kind = Kind::Assignment;
    SourceLine place;
    // The user's function that it is in. Empty for the first value of a global variable.
    std::string function;
    // A variable or a part of one, with "[]" for each Index; or a function, or a keyword.
    std::string name;
    // Null if it has no value.
    TypePointer type;
    std::vector<Index> indices;

    // Of the whole variable that is assigned to: a number for it, and the scalars before the part, with indices of 0.
    uint32_t variable = 0;
    size_t offset = 0;
    // In the pass's GLSL.
    int textLine = 0;
    // Among its function's instructions. Of an Iteration: those of the whole loop, and where the part begins that
    // leads to the next iteration.
    size_t position = 0;
    size_t loopEnd = 0;
    size_t loopStep = 0;
};

}  // namespace kiln::debug
