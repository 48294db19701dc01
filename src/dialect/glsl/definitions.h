#pragma once

#include <set>

#include "dialect/glsl/tokens.h"

namespace kiln {

// What stands at the top level of Metal or GLSL: a function, a variable or a structure.
struct Definition {
    glsl::Tokens tokens;
    std::string name;
    bool isFunction = false;

    bool mentions(std::string_view word) const;
    bool isPrototype() const;
};

// Lines for the preprocessor are left out.
std::vector<Definition> splitDefinitions(std::string_view code);

// The names of what these definitions use, directly or not, with their own.
std::set<std::string> namesReachedFrom(const std::vector<Definition>& definitions, std::vector<std::string> roots);

// The first of the comment lines that stand directly above `line`, or that line itself. Lines count from 1.
int firstCommentLine(const std::vector<std::string_view>& lines, int line);

}  // namespace kiln
