#pragma once

#include <span>

#include "program/glsl_text.h"

namespace kiln::glsl {

// In a file, and in a shader once its macros and includes are expanded.
inline constexpr size_t maxTokens = 2'000'000;

struct Token {
    // A String occurs only in a directive. Other is a character that GLSL lacks, or a comment that never ends.
    enum class Kind : uint8_t { Name, Number, Punctuation, String, Comment, Other, End };

    std::string text;
    // A token from the body of a macro has the place where the macro is used.
    SourcePlace place;
    // Of the text that it was read from, which Kiln may have written.
    int line = 0;
    Kind kind = Kind::End;
    bool startsLine = false;
    bool followsSpace = false;
    bool isFromMacro = false;
    // It names a macro, but was met within that macro's own expansion.
    bool isUnexpandable = false;
    bool isMacroArgument = false;
    // Where it is written in a Transcript, from 1. 0 if there is none, or if Kiln wrote it.
    uint32_t spelling = 0;

    bool operator==(std::string_view other) const { return text == other; }
    bool isName() const { return kind == Kind::Name; }
    Location locate() const { return place.locate(); }
};

using Tokens = std::vector<Token>;

}  // namespace kiln::glsl
