#pragma once

#include <clang/AST/Decl.h>

#include "metal/value.h"

namespace kiln::metal {

// Such as "march", "Ray::at" or "operator+".
std::string writtenNameOf(const clang::FunctionDecl& function);

// Gives Variable::writtenName to the variables that hold this object and have none yet. An object that holds more than
// data lies in several, which are named as its members.
void giveWrittenName(const Value& object, const std::string& name, clang::QualType type);

}  // namespace kiln::metal
