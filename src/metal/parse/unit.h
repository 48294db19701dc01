#pragma once

#include "metal/library.h"
#include "metal/parse/token_log.h"

namespace clang {
class ASTContext;
class CompilerInstance;
class Decl;
}  // namespace clang

namespace kiln::metal {

class ErrorLog;

// One source file and its includes, parsed by Clang.
class Unit {
public:
    enum class Errors { Throw, Ignore };

    // Throws as Library's constructor does. With errors ignored, it has whatever Clang could make of the file.
    Unit(SourceFile source, const ParseOptions& options, Errors errors = Errors::Throw);
    ~Unit();

    clang::ASTContext& context() const;
    // The user's files that were read, the main one first.
    const std::vector<std::filesystem::path>& files() const { return files_; }
    const TokenLog& tokens() const { return *tokens_; }

    // Has no file if the location is not in one of the user's.
    Position positionOf(clang::SourceLocation location);
    std::set<std::string> attributesOf(const clang::Decl& declaration) const;
    // The held-back error of the top-level declaration around this location, or none.
    std::vector<Diagnostic> errorsAround(clang::SourceLocation location);
    // For code that Clang gave up on because of an error elsewhere.
    [[noreturn]] void throwHeldBackError() const;

private:
    void parse(const ParseOptions& options, bool withAddressSpaces);
    void sortErrors(const ParseOptions& options);

    std::shared_ptr<const SourceFile> source_;
    // Searched for headers. Unlike those of -I, their other files may not be read, since the user did not name them.
    std::vector<std::filesystem::path> projectFolders_;
    std::unique_ptr<ErrorLog> errors_;
    std::unique_ptr<clang::CompilerInstance> compiler_;
    std::unique_ptr<TokenLog> tokens_;
    std::vector<std::filesystem::path> files_;
    std::map<clang::FileID, std::shared_ptr<const SourceFile>> texts_;
    std::map<const TokenLog::Chunk*, std::vector<Diagnostic>> heldBack_;
};

}  // namespace kiln::metal
