#pragma once

#include <clang/AST/ASTFwd.h>

#include "metal/lower/type_table.h"

namespace kiln::metal {

Signature describe(const clang::FunctionDecl& function, Project& project, TypeTable& types);
Slot describe(const clang::VarDecl& variable, Project& project, TypeTable& types);

}  // namespace kiln::metal
