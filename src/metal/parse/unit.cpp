#include "metal/parse/unit.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Parse/ParseAST.h>
#include <llvm/Support/thread.h>

#include <algorithm>

#include "core/folder.h"
#include "metal/parse/compiler_setup.h"
#include "metal/parse/error_log.h"
#include "metal/parse/normal_path.h"
#include "metal/parse/prelude.h"
#include "metal/parse/xcode_project.h"

namespace kiln::metal {
namespace {

class Callbacks : public clang::PPCallbacks {
public:
    Callbacks(TokenLog& tokens, std::vector<std::filesystem::path>& files, clang::DiagnosticsEngine& diagnostics,
              std::vector<std::filesystem::path> folders)
        : tokens_(tokens), files_(files), diagnostics_(diagnostics), folders_(std::move(folders)) {
        folders_.push_back(absolute(files_.front()).parent_path());
    }

    bool FileNotFound(llvm::StringRef name) override {
        tokens_.headers.emplace(name);
        return isCoveredByPrelude(name);
    }

    void MacroExpands(const clang::Token& name, const clang::MacroDefinition&, clang::SourceRange,
                      const clang::MacroArgs*) override {
        tokens_.noteMacro(name);
    }

    void InclusionDirective(clang::SourceLocation hash, const clang::Token&, llvm::StringRef name, bool,
                            clang::CharSourceRange, clang::OptionalFileEntryRef file, llvm::StringRef, llvm::StringRef,
                            const clang::Module*, bool, clang::SrcMgr::CharacteristicKind) override {
        tokens_.headers.emplace(name);
        if (!file || file->getName().starts_with("/<kiln>/")) return;
        auto path = normalPath(file->getName().str());
        if (!mayRead(file->getName().str())) {
            diagnostics_.Report(
                hash,
                diagnostics_.getCustomDiagID(
                    clang::DiagnosticsEngine::Fatal,
                    "'%0' is outside the shader's folder and is not a header; to allow it, name its folder with -I"))
                << path.string();
        }
        if (std::ranges::find(files_, path) == files_.end()) files_.push_back(std::move(path));
    }

private:
    // Projects keep their headers anywhere, but a downloaded shader must not be able to show what other files hold.
    bool mayRead(const std::filesystem::path& path) const {
        std::error_code ignored;
        const std::string extension = extensionOf(weakly_canonical(path, ignored));
        return extension == ".h" || extension == ".hpp" || extension == ".metal" ||
               std::ranges::any_of(folders_, [&](const auto& folder) { return isInsideFolder(path, folder); });
    }

    TokenLog& tokens_;
    std::vector<std::filesystem::path>& files_;
    clang::DiagnosticsEngine& diagnostics_;
    std::vector<std::filesystem::path> folders_;
};

// Clang bounds the depth of templates, but not their number. The same error stops it from making more.
class InstanceCounter : public clang::ASTConsumer {
    void HandleTagDeclDefinition(clang::TagDecl* tag) override { count(*tag); }
    void HandleCXXImplicitFunctionInstantiation(clang::FunctionDecl* function) override { count(*function); }

    void count(const clang::Decl& instance) {
        if (++instances_ != maxInstances) return;
        clang::DiagnosticsEngine& diagnostics = instance.getASTContext().getDiagnostics();
        diagnostics.Report(instance.getLocation(), clang::diag::err_template_recursion_depth_exceeded) << maxInstances;
    }

    int instances_ = 0;
};

}  // namespace

Unit::Unit(SourceFile source, const ParseOptions& options, Errors errors)
    : source_(std::make_shared<SourceFile>(std::move(source))) {
    parse(options, false);
    if (errors_->lacksHeader) projectFolders_ = projectFoldersAround(source_->path);
    if (!projectFolders_.empty()) parse(options, false);
    if (errors_->hasCollision) parse(options, true);
    if (errors == Errors::Throw) sortErrors(options);
}

Unit::~Unit() = default;

void Unit::parse(const ParseOptions& options, bool withAddressSpaces) {
    compiler_ = std::make_unique<clang::CompilerInstance>();
    errors_ = std::make_unique<ErrorLog>();
    files_ = {source_->path};
    clang::CompilerInstance& compiler = *compiler_;
    compiler.createDiagnostics(errors_.get(), false);
    configureForMetal(compiler, withAddressSpaces);
    searchIn(compiler, options.includeFolders);
    searchIn(compiler, projectFolders_);
    supplyFiles(compiler, *source_, options);

    clang::Preprocessor& preprocessor = startPreprocessor(compiler, *source_);
    preprocessor.getBuiltinInfo().initializeBuiltins(preprocessor.getIdentifierTable(), compiler.getLangOpts());
    tokens_ = std::make_unique<TokenLog>(preprocessor);
    errors_->tokens = tokens_.get();
    preprocessor.addPPCallbacks(
        std::make_unique<Callbacks>(*tokens_, files_, compiler.getDiagnostics(), options.includeFolders));

    compiler.createASTContext();
    if (!withAddressSpaces) usePrecompiledPrelude(compiler);
    compiler.setASTConsumer(std::make_unique<InstanceCounter>());
    compiler.createSema(clang::TU_Complete, nullptr);
    llvm::thread(std::optional(parserStackBytes), [&compiler] { clang::ParseAST(compiler.getSema()); }).join();
}

void Unit::sortErrors(const ParseOptions& options) {
    const auto describe = [&](const TokenLog::Problem& problem, Severity severity) {
        const clang::PresumedLoc presumed = compiler_->getSourceManager().getPresumedLoc(problem.location);
        const bool isHosts = presumed.isValid() && presumed.getFilename() == std::string_view(hostFile);
        if (!isHosts) return Diagnostic{severity, problem.message, positionOf(problem.location).locate()};
        if (presumed.getLine() > options.hostLines.size()) return Diagnostic{severity, "in -D: " + problem.message};
        return Diagnostic{severity, problem.message, options.hostLines[presumed.getLine() - 1].origin};
    };
    if (const auto& limit = tokens_->exceededLimit()) throw Error({describe(*limit, Severity::Error)});

    for (const ErrorLog::Entry& entry : errors_->entries) {
        const TokenLog::Chunk* chunk = tokens_->chunkAt(entry.error.location);
        if (heldBack_.contains(chunk)) continue;
        std::vector<Diagnostic> diagnostics = {describe(entry.error, Severity::Error)};
        diagnostics.front().message = withNamespaceAdvice(diagnostics.front().message, context());
        for (const TokenLog::Problem& note : entry.notes) {
            Diagnostic described = describe(note, Severity::Note);
            if (described.location.line > 0) diagnostics.push_back(std::move(described));
        }
        if (!chunk || chunk->unsupportedWords.empty() || errors_->isCutShort) throw Error(std::move(diagnostics));

        for (const TokenLog::Word& word : chunk->unsupportedWords) {
            if (word.problem.message.empty()) continue;
            if (word.problem.location != entry.error.location &&
                entry.error.message.find(word.spelling) == std::string::npos) {
                continue;
            }
            diagnostics = {describe({entry.error.location, word.problem.message}, Severity::Error)};
            break;
        }
        heldBack_[chunk] = std::move(diagnostics);
    }
}

clang::ASTContext& Unit::context() const {
    return compiler_->getASTContext();
}

Position Unit::positionOf(clang::SourceLocation location) {
    const clang::SourceManager& sources = compiler_->getSourceManager();
    if (location.isInvalid()) return {};
    const clang::SourceLocation inFile = sources.getFileLoc(location);
    const auto [file, offset] = sources.getDecomposedLoc(inFile);
    const auto [text, isNew] = texts_.try_emplace(file);
    if (isNew && file == sources.getMainFileID()) {
        text->second = source_;
    } else if (const auto entry = sources.getFileEntryRefForID(file);
               isNew && entry && !entry->getName().starts_with("/<kiln>/")) {
        const auto path = normalPath(entry->getName().str());
        text->second = std::make_shared<SourceFile>(readSource(path));
    }
    return {text->second, static_cast<int>(sources.getLineNumber(file, offset)),
            static_cast<int>(sources.getColumnNumber(file, offset))};
}

std::set<std::string> Unit::attributesOf(const clang::Decl& declaration) const {
    std::set<std::string> attributes = tokens_->attributesAt(declaration.getLocation());
    attributes.merge(tokens_->attributesAt(declaration.getBeginLoc()));
    return attributes;
}

std::vector<Diagnostic> Unit::errorsAround(clang::SourceLocation location) {
    const TokenLog::Chunk* chunk = tokens_->chunkAt(location);
    const auto found = heldBack_.find(chunk);
    return found == heldBack_.end() ? std::vector<Diagnostic>() : found->second;
}

void Unit::throwHeldBackError() const {
    if (heldBack_.empty()) fail("Clang rejected part of '{}' without saying why; this is a bug in Kiln", source_->name);
    throw Error(heldBack_.begin()->second);
}

}  // namespace kiln::metal
