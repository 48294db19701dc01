#include "metal/outline.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/thread.h>

#include "metal/parse/compiler_setup.h"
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

class MissingHeaderSkipper : public clang::PPCallbacks {
public:
    explicit MissingHeaderSkipper(TokenLog& tokens) : tokens_(tokens) {}

    bool FileNotFound(llvm::StringRef) override { return true; }

    void MacroExpands(const clang::Token& name, const clang::MacroDefinition&, clang::SourceRange,
                      const clang::MacroArgs*) override {
        tokens_.noteMacro(name);
    }

private:
    TokenLog& tokens_;
};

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

PreprocessedWords preprocessedWordsOf(const SourceFile& source, const ParseOptions& options) {
    clang::IgnoringDiagConsumer silence;
    clang::CompilerInstance compiler;
    compiler.createDiagnostics(&silence, false);
    configureForMetal(compiler, false);
    searchIn(compiler, options.includeFolders);
    supplyFiles(compiler, source, {.defines = options.defines});
    compiler.getPreprocessorOpts().Includes = {"/<kiln>/platform.metal", hostFile};
    clang::Preprocessor& preprocessor = startPreprocessor(compiler, source);
    TokenLog limits(preprocessor);
    preprocessor.addPPCallbacks(std::make_unique<MissingHeaderSkipper>(limits));

    PreprocessedWords words;
    const clang::SourceManager& sources = compiler.getSourceManager();
    llvm::thread(std::optional(parserStackBytes), [&] {
        preprocessor.EnterMainSourceFile();
        clang::Token token;
        for (preprocessor.Lex(token); token.isNot(clang::tok::eof); preprocessor.Lex(token)) {
            if (token.isAnnotation() || !token.getIdentifierInfo()) continue;
            words.all.emplace_back(token.getIdentifierInfo()->getName());
            if (sources.isInMainFile(token.getLocation())) words.ofFile.push_back(words.all.back());
        }
    }).join();
    return words;
}

}  // namespace kiln::metal
