#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "program/glsl_text.h"

namespace kiln::glsl {

struct Token {
    std::string text;
    // Of the text that it was read from.
    int line = 0;

    bool operator==(std::string_view other) const { return text == other; }
};

using Tokens = std::vector<Token>;

// Comments are left out.
Tokens tokenize(std::string_view text);

// The first of `ends` from `begin` on that is outside any brackets, or the number of tokens.
size_t findOutsideBrackets(std::span<const Token> tokens, size_t begin, std::initializer_list<std::string_view> ends);

// An opening bracket that no closing one of its kind matches, or null.
const Token* findUnclosed(std::span<const Token> tokens);

// Line for line in place of `origins`, which they were read from, and indented by their braces.
GlslText print(std::span<const Token> tokens, const GlslText& origins);

}  // namespace kiln::glsl
