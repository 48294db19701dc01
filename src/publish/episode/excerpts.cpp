#include "publish/episode/excerpts.h"

#include <algorithm>

#include "core/text.h"
#include "dialect/glsl/definitions.h"

namespace kiln {
namespace {

// Each with the comment above it.
std::string excerpt(std::string_view source, const std::vector<Definition>& definitions,
                    const std::function<bool(const Definition&)>& isWanted) {
    const std::vector<std::string_view> lines = split(source, '\n');
    std::string text;
    int next = 1;
    for (const Definition& definition : definitions) {
        if (!isWanted(definition)) continue;
        const int first = std::max(firstCommentLine(lines, definition.tokens.front().line), next);
        if (!text.empty() && first > next) text += '\n';
        for (next = first; next <= definition.tokens.back().line; ++next) text.append(lines[next - 1]).push_back('\n');
    }
    return text;
}

bool isAmong(const Definition& definition, const std::vector<Definition>& others) {
    return std::ranges::any_of(others, [&](const Definition& other) {
        return std::ranges::equal(definition.tokens, other.tokens, {}, &glsl::Token::text, &glsl::Token::text);
    });
}

}  // namespace

std::set<int> newLines(std::string_view source, std::string_view earlier) {
    const std::vector<std::string_view> lines = split(source, '\n');
    const std::vector<Definition> old = splitDefinitions(earlier);
    std::set<int> numbers;
    for (const Definition& each : splitDefinitions(source)) {
        if (old.empty() || isAmong(each, old)) continue;
        for (int line = firstCommentLine(lines, each.tokens.front().line); line <= each.tokens.back().line; ++line) {
            numbers.insert(line);
        }
    }
    return numbers;
}

std::string newPictureCode(const Program& program, std::string_view source, std::string_view earlier) {
    const std::vector<Definition> definitions = splitDefinitions(source);
    const std::vector<Definition> old = splitDefinitions(earlier);
    const std::set<std::string> used = namesReachedFrom(definitions, {program.entry});
    return excerpt(source, definitions,
                   [&](const Definition& each) { return used.contains(each.name) && !isAmong(each, old); });
}

std::string soundCode(const Program& program, std::string_view source) {
    const std::vector<Definition> definitions = splitDefinitions(source);
    const std::set<std::string> seen = namesReachedFrom(definitions, {program.entry});
    const std::set<std::string> heard = namesReachedFrom(definitions, {"sound", "mainSound"});
    return excerpt(source, definitions,
                   [&](const Definition& each) { return heard.contains(each.name) && !seen.contains(each.name); });
}

}  // namespace kiln
