// Changes to a shader's tokens, carried back into the text that its author wrote.
//
// The tokens are those that macros expand to. A token in the body of a macro is changed there if its uses agree on the
// change, and a use that disagrees is written out in full. Conditional directives and the code that they skip are left
// out, and so are macros that nothing uses.
#pragma once

#include "glsl/preprocessor.h"
#include "glsl/syntax_tree.h"

namespace kiln::port {

enum class Destination { Body, EntryPoint, Nowhere };

struct Change {
    std::string before;
    std::optional<std::string> replacement;
    std::string after;
    // The blanks before the token go.
    bool joinsLeft = false;

    auto operator<=>(const Change&) const = default;
};

struct PatchedText {
    std::string body;
    std::string entryPoint;
};

class Patch {
public:
    explicit Patch(const glsl::Tokens& tokens)
        : tokens_(tokens), changes_(tokens.size()), destinations_(tokens.size(), Destination::Body) {}

    void replace(size_t token, std::string text, bool joinsLeft = false);
    void erase(glsl::TokenRange range);
    // Outside whatever has been put round these tokens so far.
    void wrap(glsl::TokenRange range, const std::string& before, const std::string& after);
    void send(glsl::TokenRange range, Destination destination);

    // With the changes made and macros expanded, on one line.
    std::string text(glsl::TokenRange range) const;

    const glsl::Tokens& tokens() const { return tokens_; }
    const Change& changeOf(size_t token) const { return changes_[token]; }
    Destination destinationOf(size_t token) const { return destinations_[token]; }

private:
    const glsl::Tokens& tokens_;
    std::vector<Change> changes_;
    std::vector<Destination> destinations_;
};

std::string changed(const std::string& text, const Change& change);

// `laterNames` are those of the code that will follow, which no macro may have.
PatchedText applyPatch(const Patch& patch, const glsl::Transcript& transcript, glsl::Words laterNames);

// The names in a piece of code, outside its comments.
glsl::Words namesIn(const std::string& code);

}  // namespace kiln::port
