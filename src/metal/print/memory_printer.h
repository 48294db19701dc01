#pragma once

#include <set>

#include "metal/ir.h"
#include "metal/print/names.h"

namespace kiln::metal {

// The GLSL for buffers and threadgroup memory: their declarations, and the functions of memory_helpers.glsl and
// image_sampling.glsl that are used on each.
class MemoryPrinter {
public:
    // Keeps the names of the sampling library from the module's own things, if it has images.
    MemoryPrinter(const Module& module, Names& names);

    // What to call for this intrinsic, with all its operands but the first, which is `memory`.
    std::string function(const std::string& name, const Variable& memory);
    // It goes after the uniforms.
    std::string text() const;

private:
    std::string expansionOf(std::string_view token, const Variable& memory);
    std::string view(const Variable& memory, int words);
    std::string dispatchers() const;

    Names& names_;
    std::map<const Variable*, size_t> numbers_;
    std::set<std::string> printed_;
    // In the order of their first use.
    std::vector<const Variable*> sampled_;
    std::string declarations_;
    std::string functions_;
};

}  // namespace kiln::metal
