#include "publish/episode/excerpts.h"

#include <algorithm>

#include "core/text.h"
#include "glsl/lexer.h"

namespace kiln {
namespace {

// Each with the comment above it.
std::string excerpt(std::string_view source, const std::vector<Definition>& definitions,
                    const std::function<bool(const Definition&)>& isWanted) {
    const std::vector<std::string_view> lines = split(source, '\n');
    std::string text;
    int next = 1;
    for (const Definition& definition : definitions) {
        if (!isWanted(definition) || definition.lastLine < next) continue;
        const int first = std::max(firstCommentLine(lines, definition.firstLine), next);
        if (!text.empty() && first > next) text += '\n';
        for (next = first; next <= definition.lastLine; ++next) text.append(lines[next - 1]).push_back('\n');
    }
    return text;
}

std::string codeOf(const Definition& definition, const glsl::Tokens& file) {
    std::string code;
    auto token = std::ranges::lower_bound(file, definition.firstLine, {}, &glsl::Token::line);
    for (; token != file.end() && token->line <= definition.lastLine; ++token) {
        if (token->kind != glsl::Token::Kind::Comment) code += token->text + " ";
    }
    return code;
}

// Those that no earlier definition of its name has. A line with no code is new only in a new definition.
std::vector<int> linesNewIn(const Definition& definition, const glsl::Tokens& file,
                            const Excerpts::NamedLines& earlier) {
    const auto namesake = earlier.lower_bound({definition.name, ""});
    const bool isNew = namesake == earlier.end() || namesake->first != definition.name;
    std::vector<int> numbers;
    for (int line = definition.firstLine; line <= definition.lastLine; ++line) {
        const std::string code = codeOf({.firstLine = line, .lastLine = line}, file);
        if (isNew || (!code.empty() && !earlier.contains({definition.name, code}))) numbers.push_back(line);
    }
    return numbers;
}

}  // namespace

// A scene or a Shadertoy export has none to show.
std::vector<Definition> Excerpts::definitionsOf(const SourceFile& source) const {
    try {
        return outlineOf(source, options_);
    } catch (const Error&) {
        return {};
    }
}

std::set<int> Excerpts::addStage(const SourceFile& stage) {
    const std::vector<std::string_view> lines = split(stage.text, '\n');
    const glsl::Tokens tokens = glsl::lex(std::make_shared<SourceFile>(stage));
    const std::set<std::string> earlier = known_;
    const NamedLines earlierLines = knownLines_;
    std::set<int> numbers;
    for (const Definition& each : definitionsOf(stage)) {
        const std::string& code = *known_.insert(codeOf(each, tokens)).first;
        for (int line = each.firstLine; line <= each.lastLine; ++line)
            knownLines_.emplace(each.name, codeOf({.firstLine = line, .lastLine = line}, tokens));
        if (earlier.empty() || earlier.contains(code)) continue;
        for (const int line : linesNewIn(each, tokens, earlierLines)) {
            for (int marked = firstCommentLine(lines, line); marked <= line; ++marked) numbers.insert(marked);
        }
    }
    return numbers;
}

std::string Excerpts::newPictureCode(const Program& program, const SourceFile& source) const {
    const std::vector<Definition> definitions = definitionsOf(source);
    const glsl::Tokens tokens = glsl::lex(std::make_shared<SourceFile>(source));
    const std::set<std::string> used = namesReachedFrom(definitions, {program.entry});
    return excerpt(source.text, definitions, [&](const Definition& each) {
        return used.contains(each.name) && !known_.contains(codeOf(each, tokens));
    });
}

std::string Excerpts::soundCode(const Program& program, const SourceFile& source) const {
    const std::vector<Definition> definitions = definitionsOf(source);
    const std::set<std::string> seen = namesReachedFrom(definitions, {program.entry});
    const std::set<std::string> heard = namesReachedFrom(definitions, {"sound", "mainSound"});
    return excerpt(source.text, definitions,
                   [&](const Definition& each) { return heard.contains(each.name) && !seen.contains(each.name); });
}

}  // namespace kiln
