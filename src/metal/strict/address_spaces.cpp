// Section 4 of the specification. Clang reads Metal without its address spaces, so they come from the token log.
#include <clang/AST/ASTContext.h>

#include <algorithm>

#include "metal/lower/type_table.h"
#include "metal/parse/project.h"
#include "metal/strict/rules.h"

namespace kiln::metal {
namespace {

using llvm::dyn_cast;

std::string spaceOfPointee(const Unit& unit, clang::TypeLoc pointer) {
    std::string space = unit.tokens().addressSpaceAt(pointer.getLocalSourceRange().getBegin());
    const clang::TypeLoc pointee = pointer.getNextTypeLoc();
    if (!space.empty() || pointee.getType()->isPointerType()) return space;
    space = unit.tokens().addressSpaceAt(pointee.getBeginLoc());
    const auto* alias = pointee.getType()->getAs<clang::TypedefType>();
    if (!space.empty() || !alias) return space;
    return unit.tokens().addressSpaceAt(alias->getDecl()->getTypeSourceInfo()->getTypeLoc().getBeginLoc());
}

// The vector of which this picks lanes. Null if it does not.
const clang::Expr* vectorPickedBy(const clang::Expr& expression) {
    const clang::Expr* node = expression.IgnoreParenImpCasts();
    const clang::Expr* base = nullptr;
    if (const auto* member = dyn_cast<clang::MemberExpr>(node); member && !member->isArrow()) base = member->getBase();
    if (const auto* call = dyn_cast<clang::CXXOperatorCallExpr>(node);
        call && call->getOperator() == clang::OO_Subscript)
        base = call->getArg(0);
    return base && preludeName(base->IgnoreParenImpCasts()->getType()) == "vec" ? base : nullptr;
}

std::string spaceOfObject(const Unit& unit, const clang::Expr& expression);

// Empty where it is not known.
std::string spaceOfTarget(const Unit& unit, const clang::Expr& pointer) {
    const clang::Expr* node = pointer.IgnoreParenImpCasts();
    if (node->getType()->isArrayType()) return spaceOfObject(unit, *node);
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(node)) {
        const auto* variable = dyn_cast<clang::VarDecl>(name->getDecl());
        return variable ? writtenAddressSpaceOf(unit, *variable) : "";
    }
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(node); unary && unary->getOpcode() == clang::UO_AddrOf)
        return spaceOfObject(unit, *unary->getSubExpr());
    if (const auto* sum = dyn_cast<clang::BinaryOperator>(node); sum && sum->isAdditiveOp())
        return spaceOfTarget(unit, *sum->getLHS());
    return "";
}

std::string spaceOfObject(const Unit& unit, const clang::Expr& expression) {
    // A temporary is in thread memory, wherever its value came from.
    if (llvm::isa<clang::MaterializeTemporaryExpr>(expression.IgnoreParens())) return "thread";
    const clang::Expr* node = expression.IgnoreParenImpCasts();
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(node)) {
        const auto* variable = dyn_cast<clang::VarDecl>(name->getDecl());
        if (!variable || variable->getType()->isPointerType()) return "";
        const std::string space = writtenAddressSpaceOf(unit, *variable);
        return space.empty() && variable->hasLocalStorage() && !variable->getType()->isReferenceType() ? "thread"
                                                                                                       : space;
    }
    if (const auto* member = dyn_cast<clang::MemberExpr>(node)) {
        const auto* field = dyn_cast<clang::FieldDecl>(member->getMemberDecl());
        if (!field || field->getType()->isReferenceType()) return "";
        return member->isArrow() ? spaceOfTarget(unit, *member->getBase()) : spaceOfObject(unit, *member->getBase());
    }
    if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(node))
        return spaceOfTarget(unit, *element->getBase());
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(node); unary && unary->getOpcode() == clang::UO_Deref)
        return spaceOfTarget(unit, *unary->getSubExpr());
    const auto* call = dyn_cast<clang::CXXOperatorCallExpr>(node);
    const bool isElement = call && call->getOperator() == clang::OO_Subscript && call->getDirectCallee() &&
                           isInPrelude(*call->getDirectCallee());
    return isElement ? spaceOfObject(unit, *call->getArg(0)) : "";
}

void checkBinding(Findings& findings, const clang::VarDecl& receiver, const clang::Expr& value, bool mayBeOverloaded) {
    const clang::QualType type = receiver.getType();
    if ((!type->isReferenceType() && !type->isPointerType()) || value.containsErrors() || value.isTypeDependent())
        return;
    if (type->isLValueReferenceType() && !type->getPointeeType().isConstQualified() && vectorPickedBy(value)) {
        findings.add(value.getExprLoc(),
                     "a reference cannot bind to part of a vector; copy that part to a variable, "
                     "use the variable, and then copy it back");
    }
    if (mayBeOverloaded || isInPrelude(receiver)) return;
    const std::string wanted = writtenAddressSpaceOf(findings.unit(), receiver);
    const std::string given =
        type->isPointerType() ? spaceOfTarget(findings.unit(), value) : spaceOfObject(findings.unit(), value);
    if (wanted.empty() || given.empty() || wanted == given) return;
    findings.add(value.getExprLoc(),
                 fmt::format("this is in the '{0}' address space, and '{1}' leads into '{2}'; declare '{1}' with "
                             "'{0}', or take a copy by value",
                             given, receiver.getNameAsString(), wanted));
}

const clang::CallExpr* firstRunTimeCallIn(const clang::Stmt* node) {
    if (!node) return nullptr;
    const auto* call = dyn_cast<clang::CallExpr>(node);
    const clang::FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
    if (callee && callee->getIdentifier() && !callee->isConstexpr() && callee->getBuiltinID() == 0 &&
        callee->getName() != "as_type")
        return call;
    for (const clang::Stmt* child : node->children()) {
        if (const clang::CallExpr* found = firstRunTimeCallIn(child)) return found;
    }
    return nullptr;
}

void checkGlobal(Findings& findings, const clang::VarDecl& variable) {
    const std::string name = variable.getNameAsString();
    const TokenLog& tokens = findings.unit().tokens();
    const bool isConstant = tokens.addressSpaceAt(variable.getLocation()) == "constant" ||
                            writtenAddressSpaceOf(findings.unit(), variable) == "constant";
    if (!isConstant && preludeName(variable.getType()) != "sampler") {
        findings.add(variable.getLocation(),
                     fmt::format("a variable outside a function must be in the constant address space; write 'constant "
                                 "{} {}'{}",
                                 findings.nameOf(variable.getASTContext().getBaseElementType(variable.getType())), name,
                                 variable.getType().isConstant(variable.getASTContext())
                                     ? ""
                                     : ", or pass it to the functions that change it"));
    }
    if (const clang::CallExpr* call = firstRunTimeCallIn(variable.getInit())) {
        findings.add(call->getExprLoc(),
                     fmt::format("a call in the value of '{}' may fail to link, with \"cannot have global "
                                 "constructors\"; write the numbers, or make it a function",
                                 name),
                     Severity::Warning);
    }
}

}  // namespace

std::string writtenAddressSpaceOf(const Unit& unit, const clang::DeclaratorDecl& declaration) {
    if (!declaration.getTypeSourceInfo()) return "";
    const clang::TypeLoc type = declaration.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
    if (type.getAs<clang::PointerTypeLoc>() || type.getAs<clang::ReferenceTypeLoc>()) return spaceOfPointee(unit, type);
    const std::string space = unit.tokens().addressSpaceAt(declaration.getLocation());
    return space.empty() ? unit.tokens().addressSpaceAt(type.getBeginLoc()) : space;
}

void checkHasAddressSpace(Findings& findings, clang::TypeLoc pointer) {
    // What is deduced or substituted brings an address space with it.
    const clang::QualType pointee = pointer.getNextTypeLoc().getType();
    if (pointee->isFunctionType() || pointee->isDependentType() || pointee->getContainedAutoType() ||
        pointee->getAs<clang::SubstTemplateTypeParmType>() || !spaceOfPointee(findings.unit(), pointer).empty())
        return;
    const bool isPointer = pointer.getType()->isPointerType();
    findings.add(pointer.getLocalSourceRange().getBegin(),
                 fmt::format("a {0} must name its address space; write 'thread {1}{2}' for a local variable, or "
                             "'constant' or 'device' for a buffer",
                             isPointer ? "pointer" : "reference", findings.nameOf(pointee), isPointer ? '*' : '&'));
}

void checkVariable(Findings& findings, const clang::VarDecl& variable) {
    const clang::QualType type = variable.getType();
    if (variable.isImplicit() || variable.isStaticDataMember()) return;
    if (variable.isFileVarDecl()) return checkGlobal(findings, variable);
    if (variable.getInit()) checkBinding(findings, variable, *variable.getInit(), false);
    if (type->isPointerType() || type->isReferenceType() || type->isDependentType()) return;

    const std::string space = writtenAddressSpaceOf(findings.unit(), variable);
    if (variable.isStaticLocal() && !variable.isConstexpr() && space != "constant") {
        findings.add(variable.getLocation(), "a variable in a function cannot be static; remove 'static'");
    } else if (variable.hasLocalStorage() && (space == "constant" || space == "device")) {
        findings.add(variable.getLocation(),
                     fmt::format("a local variable cannot be in the '{}' address space; write 'const'{}", space,
                                 llvm::isa<clang::ParmVarDecl>(variable) ? ", or take it by reference" : ""));
    }
}

void checkReferenceArguments(Findings& findings, const clang::CallExpr& call) {
    const clang::FunctionDecl& callee = *call.getDirectCallee();
    const bool isOperator = llvm::isa<clang::CXXOperatorCallExpr>(call);
    if (isOperator && isInPrelude(callee)) {
        if (callee.getOverloadedOperator() != clang::OO_StarEqual || !vectorPickedBy(*call.getArg(0)) ||
            preludeName(call.getArg(1)->getType()) != "matrix")
            return;
        return findings.add(call.getExprLoc(),
                            "'*=' with a matrix takes a reference, which cannot bind to part of a "
                            "vector; write 'v.xy = v.xy * m'");
    }
    // Without address spaces, Clang may have chosen another overload than Apple's compiler would.
    const bool mayBeOverloaded =
        !callee.getDeclContext()->getRedeclContext()->lookup(callee.getDeclName()).isSingleResult();
    const unsigned first = isOperator && llvm::isa<clang::CXXMethodDecl>(callee) ? 1 : 0;
    for (unsigned i = first; i < call.getNumArgs() && i - first < callee.getNumParams(); ++i)
        checkBinding(findings, *callee.getParamDecl(i - first), *call.getArg(i), mayBeOverloaded);
}

void checkAddressOf(Findings& findings, const clang::UnaryOperator& operation) {
    if (operation.getOpcode() != clang::UO_AddrOf || operation.containsErrors() ||
        !vectorPickedBy(*operation.getSubExpr()))
        return;
    findings.add(operation.getExprLoc(), "part of a vector has no address; copy that part to a variable");
}

}  // namespace kiln::metal
