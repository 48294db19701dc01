// What stands at the top level of a shader as it was written, in Metal or GLSL.
#pragma once

#include <set>

#include "dialect/load.h"

namespace kiln {

// A function, a variable or a structure.
struct Definition {
    std::string name;
    int firstLine = 0;
    int lastLine = 0;
    // The names that it uses.
    std::set<std::string> uses;
    // Of a function with a body.
    std::vector<std::string> parameterTypes;
};

// Those of the file itself, and not of what it includes. Fails if it does not parse.
std::vector<Definition> outlineOf(const SourceFile& source, const LoadOptions& options);

// The names of what these definitions use, directly or not, with their own.
std::set<std::string> namesReachedFrom(const std::vector<Definition>& definitions, std::vector<std::string> roots);

// The first of the comment lines that stand directly above `line`, or that line itself. Lines count from 1.
int firstCommentLine(const std::vector<std::string_view>& lines, int line);

}  // namespace kiln
