#pragma once

#include <map>

#include "glsl/syntax_tree.h"

namespace kiln::glsl {

// Changes to the tokens of a tree, which leave the tree itself as it is. New code takes the place in the user's file of
// the token that it stands beside.
class Edits {
public:
    explicit Edits(const SyntaxTree& tree) : tree_(tree) {}

    void replace(size_t token, std::string code) { changes_[token].replacement = std::move(code); }
    void erase(TokenRange range);
    void insertBefore(size_t token, const std::string& code) { changes_[token].before += code + " "; }
    void insertAfter(size_t token, const std::string& code) { changes_[token].after += " " + code; }

    bool empty() const { return changes_.empty(); }
    // With the changes made.
    Tokens tokens(TokenRange range) const;
    Tokens tokens() const { return tokens({0, tree_.tokens.size() - 1}); }
    std::string text(TokenRange range) const;

private:
    struct Change {
        std::string before;
        std::optional<std::string> replacement;
        std::string after;
    };

    const SyntaxTree& tree_;
    std::map<size_t, Change> changes_;
};

// A line for each line that the tokens came from, indented by their braces, with the column of each in the source map.
GlslText print(std::span<const Token> tokens);

}  // namespace kiln::glsl
