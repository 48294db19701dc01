#include "metal/strict/apple_rules.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/RecursiveASTVisitor.h>
#include <llvm/Support/thread.h>

#include <algorithm>

#include "core/text.h"
#include "metal/embedded.h"
#include "metal/parse/compiler_setup.h"
#include "metal/parse/error_log.h"
#include "metal/parse/project.h"
#include "metal/strict/rules.h"

namespace kiln::metal {
namespace {

// NOLINTBEGIN(readability-identifier-naming): Clang calls these by name.
class RuleVisitor : public clang::RecursiveASTVisitor<RuleVisitor> {
public:
    RuleVisitor(Findings& findings, bool isEpisode) : findings_(findings), isEpisode_(isEpisode) {}

    static bool shouldVisitTemplateInstantiations() { return true; }

    bool VisitPointerTypeLoc(clang::PointerTypeLoc type) { return apply(checkHasAddressSpace, type); }
    bool VisitReferenceTypeLoc(clang::ReferenceTypeLoc type) { return apply(checkHasAddressSpace, type); }
    bool VisitVarDecl(clang::VarDecl* variable) { return variable->isInvalidDecl() || apply(checkVariable, *variable); }
    bool VisitUnaryOperator(clang::UnaryOperator* operation) { return apply(checkAddressOf, *operation); }
    bool VisitCXXConstructExpr(clang::CXXConstructExpr* construction) {
        return apply(checkConstruction, *construction);
    }

    bool VisitBuiltinTypeLoc(clang::BuiltinTypeLoc type) {
        using Builtin = clang::BuiltinType;
        const Builtin::Kind kind = type.getTypePtr()->getKind();
        const char* instead = kind == Builtin::Double || kind == Builtin::LongDouble ? "float"
                              : kind == Builtin::LongLong                            ? "long"
                              : kind == Builtin::ULongLong                           ? "ulong"
                                                                                     : nullptr;
        if (instead) {
            findings_.add(type.getBeginLoc(), fmt::format("'{}' is not supported in Metal; write '{}'",
                                                          type.getType().getAsString(), instead));
        }
        return true;
    }

    bool VisitCallExpr(clang::CallExpr* call) {
        if (!call->getDirectCallee() || call->containsErrors() || call->isInstantiationDependent()) return true;
        return apply(checkReferenceArguments, *call) && apply(checkOverloads, *call);
    }

    bool VisitFunctionDecl(clang::FunctionDecl* function) {
        if (function->isInvalidDecl() || !function->doesThisDeclarationHaveABody()) return true;
        if (findings_.unit().attributesOf(*function).contains("stitchable")) checkStitchable(findings_, *function);
        return !isEpisode_ || apply(checkEpisodeFunction, *function);
    }

    bool VisitTypeLoc(clang::TypeLoc type) {
        if (const auto record = type.getAs<clang::RecordTypeLoc>())
            requireHeaderOf(*record.getDecl(), type.getBeginLoc());
        if (const auto instance = type.getAs<clang::TemplateSpecializationTypeLoc>()) {
            if (const clang::TemplateDecl* pattern = instance.getTypePtr()->getTemplateName().getAsTemplateDecl())
                requireHeaderOf(*pattern, type.getBeginLoc());
        }
        return true;
    }

    bool VisitDeclRefExpr(clang::DeclRefExpr* reference) {
        requireHeaderOf(*reference->getDecl(), reference->getLocation());
        return true;
    }

private:
    template <typename Rule, typename Node>
    bool apply(Rule rule, const Node& node) {
        rule(findings_, node);
        return true;
    }

    bool includes(std::string_view start) const {
        return std::ranges::any_of(findings_.unit().tokens().headers,
                                   [&](const std::string& header) { return header.starts_with(start); });
    }

    // Apple's other headers include the standard library.
    void requireHeaderOf(const clang::NamedDecl& used, clang::SourceLocation location) {
        const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(used.getDeclContext());
        if (!space || !isInPrelude(used) || includes("SwiftUI/")) return;
        const bool hasLibrary = isEpisode_ || includes("metal_") || includes("CoreImage/") || includes("simd/");
        const char* header = space->getName() == "__swiftui"              ? "SwiftUI/SwiftUI_Metal.h"
                             : space->getName() == "metal" && !hasLibrary ? "metal_stdlib"
                                                                          : nullptr;
        if (header && missingHeaders_.insert(header).second)
            findings_.add(location,
                          fmt::format("'{}' is not declared; add #include <{}>", used.getNameAsString(), header));
    }

    Findings& findings_;
    bool isEpisode_;
    std::set<std::string> missingHeaders_;
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

void Findings::add(clang::SourceLocation location, const std::string& message, Severity severity) {
    const Location place = unit_.positionOf(location).locate();
    if (place.line == 0) return;
    found_.try_emplace({place.file, place.line, place.column, message}, Diagnostic{severity, message, place});
}

std::string Findings::nameOf(clang::QualType type) const {
    const clang::QualType plain = type.getNonReferenceType().getCanonicalType().getUnqualifiedType();
    return inMetalWords(plain.getAsString(unit_.context().getPrintingPolicy()));
}

std::vector<Diagnostic> Findings::inOrder() const {
    std::vector<Diagnostic> diagnostics;
    diagnostics.reserve(found_.size());
    for (const auto& [key, diagnostic] : found_) diagnostics.push_back(diagnostic);
    return diagnostics;
}

std::vector<Diagnostic> checkAppleRules(const SourceFile& source, ParseOptions options) {
    const bool isEpisode = !options.hostLines.empty();
    for (const std::string_view line : split(trim(embedded::marked_address_spaces_metal), '\n'))
        options.hostLines.push_back({std::string(line)});
    Unit unit(source, options);
    Findings findings(unit);
    RuleVisitor visitor(findings, isEpisode);
    llvm::thread(std::optional(parserStackBytes), [&] {
        for (clang::Decl* declaration : unit.context().getTranslationUnitDecl()->noload_decls()) {
            if (!isInPrelude(*declaration) && !declaration->isImplicit()) visitor.TraverseDecl(declaration);
        }
    }).join();
    return findings.inOrder();
}

}  // namespace kiln::metal
