// Questions about a Metal file's text, which Clang answers without lowering anything.
#pragma once

#include "metal/library.h"

namespace kiln::metal {

struct TopLevelDeclaration {
    std::string name;
    int firstLine = 0;
    int lastLine = 0;
    // The identifiers that are written in it.
    std::set<std::string> words;
    // Of a function with a body, without qualifiers or references.
    std::vector<std::string> parameterTypes;
};

// Those of the file itself, in order. Throws as Library's constructor does.
std::vector<TopLevelDeclaration> topLevelDeclarationsOf(const SourceFile& source, const ParseOptions& options);

struct PreprocessedWords {
    std::vector<std::string> ofFile;
    // With those of its headers.
    std::vector<std::string> all;
};

// The identifiers and keywords that are left after the preprocessor, with no prelude and no host lines. Errors are left
// for the parse to find.
PreprocessedWords preprocessedWordsOf(const SourceFile& source, const ParseOptions& options);

}  // namespace kiln::metal
