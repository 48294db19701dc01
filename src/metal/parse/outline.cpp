#include "metal/outline.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

#include "metal/parse/unit.h"
#include "metal/words.h"

namespace kiln::metal {
namespace {

std::vector<std::string> parameterTypesOf(const clang::FunctionDecl& function) {
    std::vector<std::string> types;
    for (const clang::ParmVarDecl* parameter : function.parameters()) {
        const clang::QualType type = parameter->getType().getNonReferenceType().getUnqualifiedType();
        types.push_back(type.getAsString(function.getASTContext().getPrintingPolicy()));
    }
    return types;
}

}  // namespace

std::vector<TopLevelDeclaration> topLevelDeclarationsOf(const SourceFile& source, const ParseOptions& options) {
    const Unit unit(source, options);
    const clang::SourceManager& sources = unit.context().getSourceManager();
    std::vector<TopLevelDeclaration> declarations;
    for (const clang::Decl* declaration : unit.context().getTranslationUnitDecl()->decls()) {
        const auto* named = llvm::dyn_cast<clang::NamedDecl>(declaration);
        const clang::CharSourceRange range = sources.getExpansionRange(declaration->getSourceRange());
        if (!named || named->isImplicit() || range.isInvalid() || !sources.isWrittenInMainFile(range.getBegin()) ||
            !sources.isWrittenInMainFile(range.getEnd()))
            continue;
        TopLevelDeclaration& added = declarations.emplace_back(TopLevelDeclaration{
            named->getNameAsString(), static_cast<int>(sources.getSpellingLineNumber(range.getBegin())),
            static_cast<int>(sources.getSpellingLineNumber(range.getEnd()))});
        const std::string_view text = clang::Lexer::getSourceText(range, sources, unit.context().getLangOpts());
        for (const std::string_view word : wordsOfCode(text)) added.words.emplace(word);
        if (const clang::FunctionDecl* function = named->getAsFunction();
            function && function->doesThisDeclarationHaveABody())
            added.parameterTypes = parameterTypesOf(*function);
    }
    return declarations;
}

}  // namespace kiln::metal
