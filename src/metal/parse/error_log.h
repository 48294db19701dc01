#pragma once

#include <clang/Basic/Diagnostic.h>

#include "metal/parse/token_log.h"

namespace clang {
class ASTContext;
}

namespace kiln::metal {

// Of templates, the prelude's too.
inline constexpr int maxInstances = 50'000;

// Collects Clang's errors in Metal's words, each at the nearest place in the user's own code.
class ErrorLog : public clang::DiagnosticConsumer {
public:
    struct Entry {
        TokenLog::Problem error;
        std::vector<TokenLog::Problem> notes;
    };

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override;

    TokenLog* tokens = nullptr;
    std::vector<Entry> entries;
    // Two functions were taken for one, as happens when they differ only in an address space.
    bool hasCollision = false;
    bool lacksHeader = false;
    // The last error ended the parse.
    bool isCutShort = false;

private:
    bool isHarmless(const clang::Diagnostic& diagnostic) const;
    void addNote(const clang::Diagnostic& diagnostic);

    bool takesNotes_ = false;
};

// Clang's text, with the names that a Metal programmer knows.
std::string inMetalWords(std::string text);

// An error about an unknown name that the namespace metal has says how to reach it. Any other is left as it is.
std::string withNamespaceAdvice(const std::string& message, const clang::ASTContext& context);

}  // namespace kiln::metal
