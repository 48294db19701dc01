// @buffer and @pass, with which a Metal file describes a simulation.
#pragma once

#include "dialect/directives.h"

namespace kiln {

struct BufferDirective {
    std::string name;
    ExtentFormula size;
    // How many sides the size was written with.
    int dimensions = 1;
    std::vector<std::string> options;
    Location location;
};

struct PassDirective {
    // An argument of the function, and the buffer that it is given. For threadgroup memory, a count of elements.
    struct Binding {
        std::string name;
        std::string buffer;
    };

    std::string function;
    std::vector<Binding> bindings;
    bool isOnce = false;
    int steps = 1;
    std::optional<ExtentFormula> threads;
    std::optional<Extent> group;
    Location location;
};

struct GraphDirectives {
    std::vector<BufferDirective> buffers;
    std::vector<PassDirective> passes;
    // The lines that do not have a directive's form. Whether they are errors or prose is for the file's kind to say.
    std::vector<Diagnostic> faults;

    bool isEmpty() const { return buffers.empty() && passes.empty(); }
};

GraphDirectives readGraphDirectives(const SourceFile& source);

}  // namespace kiln
