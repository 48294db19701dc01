#pragma once

#include "glsl/macros.h"

namespace kiln::glsl {

using SourceFiles = std::vector<std::shared_ptr<const SourceFile>>;

struct IncludeRequest {
    std::string name;
    // Written with angle brackets.
    bool isSystem = false;
    std::shared_ptr<const SourceFile> from;
};

// Each function may be left empty. An error that one throws with no location is given that of the directive.
struct PreprocessOptions {
    // NAME or NAME=VALUE.
    std::vector<std::string> defines;
    // The same file must be the same object each time, for #pragma once.
    std::function<std::shared_ptr<const SourceFile>(const IncludeRequest&)> include;
    // Is shown what follows #pragma, and may return a file to include there.
    std::function<std::shared_ptr<const SourceFile>(std::span<const Token>)> pragma;
    // Changes the tokens of each file before any directive is obeyed.
    std::function<Tokens(Tokens)> prepare;
    // The starts of the names of a host's own directives, such as "iChannel".
    std::vector<std::string> hostDirectives;
    bool keepsTranscript = false;
};

struct WrittenToken {
    // Macro is a line of #define or #undef, and Other is any other directive or the code that one skips.
    enum class Role { Code, Macro, Other };

    Token token;
    Role role = Role::Code;
};

// Every token of the files but for comments, in the order that they were read.
using Transcript = std::vector<WrittenToken>;

struct Comment {
    Token token;
    // The token before it.
    std::string follows;
};

struct Preprocessed {
    // With no comments and no directives.
    Tokens tokens;
    std::vector<Comment> comments;
    // Each directive that was not skipped, from its name on.
    std::vector<Tokens> directives;
    std::vector<std::shared_ptr<const Macro>> macros;
    std::vector<MacroUse> macroUses;
    SourceFiles includedFiles;
    Transcript transcript;
};

// Reads `files` in turn, as one shader. #version, #extension and #line are recorded, and change nothing.
Preprocessed preprocess(const SourceFiles& files, const PreprocessOptions& options = {});
// Of GLSL that is ready to compile.
Preprocessed preprocess(const GlslText& glsl);

}  // namespace kiln::glsl
