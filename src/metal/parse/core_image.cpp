#include "metal/parse/core_image.h"

#include <algorithm>

#include "metal/parse/project.h"

namespace kiln::metal {

const char* coreImageRoleOf(clang::QualType type) {
    for (const clang::TypedefType* alias = nullptr; (alias = type->getAs<clang::TypedefType>()) != nullptr;
         type = alias->desugar()) {
        if (!isInPrelude(*alias->getDecl())) continue;
        const std::string name = alias->getDecl()->getQualifiedNameAsString();
        if (name.starts_with("coreimage::sampler")) return "ci_sampler";
        if (name.starts_with("coreimage::sample")) return "ci_sample";
        if (name == "coreimage::destination") return "ci_destination";
    }
    return nullptr;
}

// A whole file is often within extern "C", so a function that another calls is taken for a helper.
bool isCoreImageKernel(const clang::FunctionDecl& function, const Unit& unit) {
    const auto isCoreImages = [](const clang::ParmVarDecl* parameter) { return coreImageRoleOf(parameter->getType()); };
    return std::ranges::any_of(function.parameters(), isCoreImages) &&
           (unit.attributesOf(function).contains("stitchable") || (function.isExternC() && !function.isReferenced()));
}

}  // namespace kiln::metal
