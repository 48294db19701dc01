#include "glsl/library.h"

#include "core/text.h"
#include "glsl/preprocessor.h"

namespace kiln::glsl {

SyntaxTree parseCompiled(const GlslText& glsl) {
    return parse(preprocess(glsl).tokens);
}

SyntaxTree parseCompiled(std::string_view code) {
    GlslText glsl;
    glsl.append(code);
    return parseCompiled(glsl);
}

std::vector<std::string> definitionsFrom(std::string_view library, Words names) {
    const SyntaxTree tree = parseCompiled(library);
    const std::vector<std::string_view> lines = split(library, '\n');
    std::vector<std::string> texts;
    for (const Node* definition : definitionsReachedFrom(tree, std::move(names))) {
        const std::span<const Token> tokens = tree.tokensOf(definition->range);
        std::string& text = texts.emplace_back();
        for (int line = tokens.front().line; line <= tokens.back().line; ++line)
            text.append(lines[line - 1]).push_back('\n');
    }
    return texts;
}

}  // namespace kiln::glsl
