// Each rule looks at one node of Clang's tree. docs/swiftui.md lists them, with where each comes from.
#pragma once

#include <clang/AST/ExprCXX.h>
#include <clang/AST/TypeLoc.h>

#include "metal/parse/unit.h"

namespace kiln::metal {

class Findings {
public:
    explicit Findings(Unit& unit) : unit_(unit) {}

    const Unit& unit() const { return unit_; }
    // A place in a template or a macro may be met many times, and is reported once.
    void add(clang::SourceLocation location, const std::string& message, Severity severity = Severity::Error);
    // In Metal's spelling, without qualifiers.
    std::string nameOf(clang::QualType type) const;
    std::vector<Diagnostic> inOrder() const;

private:
    Unit& unit_;
    std::map<std::tuple<std::string, int, int, std::string>, Diagnostic> found_;
};

// address_spaces.cpp
void checkHasAddressSpace(Findings& findings, clang::TypeLoc pointer);
void checkVariable(Findings& findings, const clang::VarDecl& variable);
void checkReferenceArguments(Findings& findings, const clang::CallExpr& call);
void checkAddressOf(Findings& findings, const clang::UnaryOperator& operation);
// Of what a pointer or a reference leads to, or else of the variable itself. Empty if none is written.
std::string writtenAddressSpaceOf(const Unit& unit, const clang::DeclaratorDecl& declaration);

// overloads.cpp
void checkOverloads(Findings& findings, const clang::CallExpr& call);
void checkConstruction(Findings& findings, const clang::CXXConstructExpr& construction);
// Of the prelude's vectors. A null type and no lanes for anything else.
std::pair<clang::QualType, int> vectorShapeOf(clang::QualType type);

// entry_points.cpp
void checkStitchable(Findings& findings, const clang::FunctionDecl& function);
void checkEpisodeFunction(Findings& findings, const clang::FunctionDecl& function);

}  // namespace kiln::metal
