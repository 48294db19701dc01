#include "dialect/glsl/definitions.h"

#include <algorithm>
#include <map>

#include "core/text.h"

namespace kiln {
namespace {

std::string withoutPreprocessorLines(std::string_view code) {
    std::string kept;
    bool goesOn = false;
    for (const std::string_view line : split(code, '\n')) {
        const bool isSkipped = goesOn || trim(line).starts_with('#');
        goesOn = isSkipped && line.ends_with('\\');
        kept.append(isSkipped ? "" : line).push_back('\n');
    }
    return kept;
}

// The last name before whatever opens its parameters, its body or its value.
std::string nameIn(const glsl::Tokens& tokens) {
    std::string name;
    for (size_t at = 0; at < tokens.size(); ++at) {
        const glsl::Token& token = tokens[at];
        if (token == "layout" || token == "[") {
            at = glsl::findOutsideBrackets(tokens, at + (token == "[" ? 1 : 2), {")", "]"});
        } else if (token == "(" || token == "=" || token == "{" || token == ";" || token == ",") {
            break;
        } else if (isIdentifier(token.text)) {
            name = token.text;
        }
    }
    return name;
}

}  // namespace

bool Definition::mentions(std::string_view word) const {
    return std::ranges::count(tokens, word, &glsl::Token::text) > 0;
}

bool Definition::isPrototype() const {
    return !isFunction && tokens.end()[-2] == ")" && !mentions("=");
}

std::vector<Definition> splitDefinitions(std::string_view code) {
    const glsl::Tokens tokens = glsl::tokenize(withoutPreprocessorLines(code));
    std::vector<Definition> definitions;
    for (size_t first = 0; first < tokens.size();) {
        size_t last = glsl::findOutsideBrackets(tokens, first, {";", "{", "="});
        const bool isFunction = last > first && last < tokens.size() && tokens[last] == "{" && tokens[last - 1] == ")";
        last = isFunction ? glsl::findOutsideBrackets(tokens, last + 1, {"}"})
                          : glsl::findOutsideBrackets(tokens, first, {";"});
        const size_t end = std::min(last + 1, tokens.size());
        glsl::Tokens own(tokens.begin() + static_cast<ptrdiff_t>(first), tokens.begin() + static_cast<ptrdiff_t>(end));
        std::string name = nameIn(own);
        if (own.size() > 1) definitions.push_back({std::move(own), std::move(name), isFunction});
        first = end;
    }
    return definitions;
}

std::set<std::string> namesReachedFrom(const std::vector<Definition>& definitions, std::vector<std::string> roots) {
    std::multimap<std::string, const Definition*> byName;
    for (const Definition& definition : definitions) byName.emplace(definition.name, &definition);
    std::set<std::string> reached(roots.begin(), roots.end());
    while (!roots.empty()) {
        const auto [first, end] = byName.equal_range(roots.back());
        roots.pop_back();
        for (auto each = first; each != end; ++each) {
            for (const glsl::Token& token : each->second->tokens) {
                if (byName.contains(token.text) && reached.insert(token.text).second) roots.push_back(token.text);
            }
        }
    }
    return reached;
}

int firstCommentLine(const std::vector<std::string_view>& lines, int line) {
    const auto isProse = [](std::string_view text) {
        return text.starts_with("//") && !trim(text.substr(2)).starts_with('@');
    };
    while (line > 1 && line <= std::ssize(lines) && isProse(trim(lines[line - 2]))) --line;
    return line;
}

}  // namespace kiln
