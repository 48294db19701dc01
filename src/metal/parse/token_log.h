#pragma once

#include <clang/Basic/SourceLocation.h>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clang {
class Preprocessor;
class Token;
}  // namespace clang

namespace kiln::metal {

// "Kiln cannot run ...", if the word belongs to such a part of Metal. Empty if Kiln runs most of that part.
std::optional<std::string> unsupportedMessage(std::string_view word);

// A parse that is to know address spaces defines each as an attribute of this name, such as __in_thread.
inline constexpr std::string_view addressSpaceMark = "__in_";

// Watches the tokens that Clang parses, for what its syntax tree does not keep: Metal's attributes, and where the
// source names something that Kiln cannot run. It also stops a source that expands without bound.
class TokenLog {
public:
    struct Problem {
        clang::SourceLocation location;
        std::string message;
    };

    struct Word {
        std::string spelling;
        Problem problem;
    };

    // One declaration at file or namespace scope.
    struct Chunk {
        clang::SourceLocation start;
        std::vector<Word> unsupportedWords;
        int elses = 0;
    };

    explicit TokenLog(clang::Preprocessor& preprocessor);

    // Ends the parse at the next token.
    void halt();
    void noteMacro(const clang::Token& name);

    // Of the declarator that holds this token.
    std::set<std::string> attributesAt(clang::SourceLocation location) const;
    // That of the type which this token is part of, ends or is declared with. Empty if none was written.
    std::string addressSpaceAt(clang::SourceLocation location) const;
    const Chunk* chunkAt(clang::SourceLocation location) const;
    const std::optional<Problem>& exceededLimit() const { return exceededLimit_; }

    // The names in #include lines.
    std::set<std::string> headers;

private:
    void watch(const clang::Token& token);
    void count(const clang::Token& token);
    void followAttributes(const clang::Token& token);
    void followAddressSpaces(const clang::Token& token);
    void followChunks(const clang::Token& token);
    void endDeclarator();
    void exceed(clang::SourceLocation location, std::string message);
    Chunk& currentChunk(clang::SourceLocation location);

    clang::Preprocessor& preprocessor_;
    bool isHalted_ = false;
    size_t tokensLexed_ = 0;
    size_t tokensInRun_ = 0;
    unsigned tokensParsed_ = 0;
    std::optional<Problem> exceededLimit_;

    // A declarator is taken to be the tokens between two separators.
    std::vector<clang::SourceLocation> declarator_;
    std::set<std::string> declaratorAttributes_;
    std::map<clang::SourceLocation, std::set<std::string>> attributes_;
    bool followsBracket_ = false;
    int attributeDepth_ = 0;

    std::string addressSpace_;
    // Below 0 while the mark's own brackets are open.
    int bracketsInType_ = 0;
    std::map<clang::SourceLocation, std::string> addressSpaces_;

    std::vector<Chunk> chunks_;
    bool isInChunk_ = false;
    bool opensNamespace_ = false;
    int braceDepth_ = 0;
};

}  // namespace kiln::metal
