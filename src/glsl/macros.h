// Macros expand as in C. The tokens of an expansion are read again with that macro switched off, and a name that is met
// while its macro is off is never expanded afterwards. Arguments are expanded by themselves before they are put in.
#pragma once

#include <optional>
#include <unordered_map>

#include "glsl/token.h"

namespace kiln::glsl {

struct Macro {
    Token name;
    // Nothing for a macro that takes no brackets.
    std::optional<std::vector<std::string>> parameters;
    Tokens body;
    // Its expansion is being read.
    bool isActive = false;
};

struct MacroUse {
    SourcePlace place;
    std::shared_ptr<const Macro> macro;
};

class MacroTable {
public:
    // `line` is what follows the word `define`, which is `directive`.
    void define(const Token& directive, std::span<const Token> line);
    void undefine(const std::string& name) { current_.erase(name); }
    std::shared_ptr<Macro> find(const std::string& name) const;

    // Counts the work of expanding, and fails at `token` once there has been too much.
    void spend(size_t tokens, const Token& token);

    // All that were ever defined, and each use that is written in a file.
    std::vector<std::shared_ptr<const Macro>> definitions;
    std::vector<MacroUse> uses;

private:
    std::unordered_map<std::string, std::shared_ptr<Macro>> current_;
    size_t spent_ = 0;
};

[[noreturn]] void failAsTooMuchText(const Token& token);

class MacroExpander {
public:
    using TokenSource = std::function<std::optional<Token>()>;

    MacroExpander(MacroTable& macros, TokenSource source, int depth = 0);
    // `tokens` must outlive it.
    MacroExpander(MacroTable& macros, std::span<const Token> tokens, int depth = 0);

    // Nothing at the end.
    std::optional<Token> next();
    std::optional<Token> nextUnexpanded();

private:
    struct Expansion {
        std::shared_ptr<Macro> macro;
        Tokens tokens;
        size_t at = 0;
    };

    bool takeOpeningBracket();
    std::vector<Tokens> takeArguments(const Token& name, const Macro& macro);
    Tokens expandArgument(const Tokens& argument, const Token& name);
    Tokens substitute(const Token& name, const Macro& macro, const std::vector<Tokens>& arguments);

    MacroTable& macros_;
    TokenSource source_;
    int depth_;
    std::vector<Expansion> expansions_;
};

}  // namespace kiln::glsl
