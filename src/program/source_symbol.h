#pragma once

#include <string>
#include <vector>

#include "program/glsl_text.h"

namespace kiln {

// A name that a shader or its host declares, as an editor needs to know it.
struct SourceSymbol {
    enum class Kind { Variable, Constant, Function, Structure, Member, Macro, Keyword, Type };

    Kind kind = Kind::Variable;
    std::string name;
    // Without qualifiers, pointers, array sizes or template arguments. Of a function, what it returns.
    std::string type;
    // Such as "float map(float3 p)".
    std::string declaration;
    // Of a function or a macro, each as it stands in the declaration.
    std::vector<std::string> parameters;
    // The structure of a member or a method.
    std::string owner;
    // Of its name. It has no file if the user did not declare it.
    SourcePlace place;
    // The line on which its definition ends, or for a local variable, its scope.
    int lastLine = 0;
    bool isLocal = false;
    std::string description;
};

}  // namespace kiln
