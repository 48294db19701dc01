#pragma once

#include <clang/AST/Decl.h>

#include "metal/parse/unit.h"

namespace kiln::metal {

// "ci_sample", "ci_sampler" or "ci_destination". Null for a type that is not one of Core Image's.
const char* coreImageRoleOf(clang::QualType type);

bool isCoreImageKernel(const clang::FunctionDecl& function, const Unit& unit);

}  // namespace kiln::metal
