// Kiln's prelude has one template for each function, where Apple's library has an overload for each type.
#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>

#include <algorithm>

#include "core/text.h"
#include "metal/lower/type_table.h"
#include "metal/parse/project.h"
#include "metal/strict/rules.h"

namespace kiln::metal {
namespace {

using Names = std::vector<std::string>;

bool isAmong(const std::string& name, std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name) > 0;
}

// C++'s ranks: an exact match, a promotion, a conversion.
int conversionRank(const std::string& from, const std::string& to) {
    if (from == to) return 0;
    return to == "int" && isAmong(from, {"bool", "char", "uchar", "short", "ushort"}) ? 1 : 2;
}

// One overload must be at least as good as each other one for every argument, and better for some.
bool hasBestOverload(const Names& arguments, const Names& overloads) {
    const auto beats = [&](const std::string& one, const std::string& other) {
        const auto isBetter = [&](const std::string& type) {
            return conversionRank(type, one) < conversionRank(type, other);
        };
        const auto isWorse = [&](const std::string& type) {
            return conversionRank(type, one) > conversionRank(type, other);
        };
        return one == other || (std::ranges::any_of(arguments, isBetter) && std::ranges::none_of(arguments, isWorse));
    };
    return std::ranges::any_of(overloads, [&](const std::string& one) {
        return std::ranges::all_of(overloads, [&](const std::string& other) { return beats(one, other); });
    });
}

// By the rule that gives the prelude's template its result. None for a function of another form.
Names scalarOverloadsOf(const clang::FunctionTemplateDecl& function) {
    const auto* result =
        llvm::dyn_cast<clang::TemplateTypeParmDecl>(function.getTemplateParameters()->asArray().back());
    if (!result || !result->hasDefaultArgument() || function.getName() == "select") return {};
    const std::string rule = result->getDefaultArgument().getArgument().getAsType().getAsString();
    Names overloads;
    if (rule.starts_with("__kiln::real") || rule.starts_with("__kiln::common")) overloads = {"half", "float"};
    if (rule.starts_with("__kiln::whole") || rule.starts_with("__kiln::common"))
        overloads.insert(overloads.end(), {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"});
    return overloads;
}

void checkLibraryCall(Findings& findings, const clang::CallExpr& call, const clang::FunctionTemplateDecl& function) {
    const Names overloads = scalarOverloadsOf(function);
    Names arguments;
    for (unsigned i = 0; i < call.getNumArgs() && !overloads.empty(); ++i) {
        if (!function.getTemplatedDecl()->getParamDecl(i)->getType()->isTemplateTypeParmType()) continue;
        if (!call.getArg(i)->getType()->isBuiltinType()) return;
        arguments.push_back(findings.nameOf(call.getArg(i)->getType()));
        if (arguments.back() == "double") arguments.back() = "float";
    }
    if (arguments.empty()) return;
    const std::string name = function.getNameAsString();
    const std::string problem = fmt::format("the call of '{}' with ({}) is ambiguous", name, join(arguments, ", "));
    if (isAmong(name, {"length", "distance", "normalize", "dot", "reflect", "faceforward", "length_squared",
                       "distance_squared"})) {
        const char* fix = name == "length" ? "write abs(x)" : name == "distance" ? "write abs(x - y)" : "pass vectors";
        return findings.add(call.getExprLoc(), fmt::format("{}, since it takes only vectors; {}", problem, fix));
    }
    if (hasBestOverload(arguments, overloads)) return;
    const char* example = std::ranges::count(arguments, "half") > 0                             ? "0.5h or half(x)"
                          : std::ranges::count(arguments, "float") > 0 || overloads.size() == 2 ? "1.0 or float(x)"
                                                                                                : "1u or int(x)";
    findings.add(call.getExprLoc(), fmt::format("{}; give the arguments one type, as in {}", problem, example));
}

// With `using namespace metal`, a function of the user's stands beside the library's, and does not hide it.
void checkRedefinedCall(Findings& findings, const clang::CallExpr& call, const clang::FunctionDecl& function) {
    const auto* written = llvm::dyn_cast<clang::DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts());
    if (!written || written->hasQualifier() || !function.getDeclContext()->isTranslationUnit() ||
        function.param_empty())
        return;
    const clang::QualType type = function.getParamDecl(0)->getType();
    const auto [element, lanes] = vectorShapeOf(type);
    const auto isSame = [&](const clang::ParmVarDecl* parameter) {
        return findings.nameOf(parameter->getType()) == findings.nameOf(type);
    };
    if (!std::ranges::all_of(function.parameters(), isSame)) return;
    for (const clang::UsingDirectiveDecl* directive : function.getDeclContext()->using_directives()) {
        for (const clang::NamedDecl* other : directive->getNominatedNamespace()->lookup(function.getDeclName())) {
            const auto* library = llvm::dyn_cast<clang::FunctionTemplateDecl>(other);
            if (!library || !isInPrelude(*library) ||
                library->getTemplatedDecl()->getNumParams() != function.getNumParams() ||
                std::ranges::count(scalarOverloadsOf(*library), findings.nameOf(lanes > 0 ? element : type)) == 0)
                continue;
            findings.add(call.getExprLoc(),
                         fmt::format("the call of '{0}' is ambiguous, since Metal has its own '{0}'; "
                                     "rename this one, or remove it",
                                     function.getNameAsString()));
        }
    }
}

}  // namespace

std::pair<clang::QualType, int> vectorShapeOf(clang::QualType type) {
    const std::string name = preludeName(type);
    if (name != "vec" && name != "packed_vec") return {};
    const auto* vector = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
    if (!vector) return {};
    return {vector->getTemplateArgs()[0].getAsType(),
            static_cast<int>(vector->getTemplateArgs()[1].getAsIntegral().getExtValue())};
}

void checkOverloads(Findings& findings, const clang::CallExpr& call) {
    const clang::FunctionDecl& callee = *call.getDirectCallee();
    if (!callee.getIdentifier()) return;
    if (const clang::FunctionTemplateDecl* pattern = callee.getPrimaryTemplate()) {
        if (isInPrelude(callee) && !llvm::isa<clang::CXXMethodDecl>(callee)) checkLibraryCall(findings, call, *pattern);
    } else if (!isInPrelude(callee)) {
        checkRedefinedCall(findings, call, callee);
    }
}

void checkConstruction(Findings& findings, const clang::CXXConstructExpr& construction) {
    const auto [element, lanes] = vectorShapeOf(construction.getType());
    if (lanes == 0 || construction.getNumArgs() < 2 || construction.containsErrors()) return;
    for (const clang::Expr* part : construction.arguments()) {
        const auto [partElement, partLanes] = vectorShapeOf(part->getType());
        if (partLanes == 0 || findings.nameOf(partElement) == findings.nameOf(element)) continue;
        findings.add(part->getExprLoc(),
                     fmt::format("a '{}' cannot be made with a '{}'; convert that first, with {}{}(...)",
                                 findings.nameOf(construction.getType()), findings.nameOf(part->getType()),
                                 findings.nameOf(element), partLanes));
    }
}

}  // namespace kiln::metal
