#include "studio/live/debugger/highlighting.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/text.h"
#include "glsl/lexer.h"
#include "language/lsp/vocabulary.h"
#include "studio/theme.h"

namespace kiln {
namespace {

constexpr ImU32 keywordColor = IM_COL32(214, 160, 190, 255);
constexpr ImU32 typeColor = IM_COL32(140, 190, 200, 255);
constexpr ImU32 numberColor = IM_COL32(176, 200, 144, 255);
constexpr ImU32 commentColor = IM_COL32(128, 121, 115, 255);
constexpr int tabWidth = 4;

ImU32 colorOfToken(const glsl::Token& token) {
    static const std::map<std::string, ImU32> words = [] {
        std::map<std::string, ImU32> colors;
        for (const bool isMetal : {false, true}) {
            for (const SourceSymbol& word : language::builtInsOf(isMetal)) {
                if (word.kind == SourceSymbol::Kind::Keyword) colors[word.name] = keywordColor;
                if (word.kind == SourceSymbol::Kind::Type) colors[word.name] = typeColor;
            }
        }
        return colors;
    }();
    if (token.kind == glsl::Token::Kind::Comment) return commentColor;
    if (token.kind == glsl::Token::Kind::Number) return numberColor;
    return words.contains(token.text) ? words.at(token.text) : theme::text;
}

int columnAfter(std::string_view text) {
    int column = 0;
    for (const char byte : text) column += byte == '\t' ? tabWidth - column % tabWidth : characterCount({&byte, 1});
    return column;
}

}  // namespace

int characterCount(std::string_view text) {
    return static_cast<int>(std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; }));
}

// Metal's tokens are near enough to GLSL's.
std::vector<CodeLine> highlight(const std::shared_ptr<const SourceFile>& file) {
    const std::vector<std::string_view> texts = split(file->text, '\n');
    std::vector<CodeLine> lines(texts.size());
    // One for each square bracket that is open.
    std::vector<std::string> paths = {""};
    size_t measuredBytes = 0;
    for (const glsl::Token& token : glsl::lex(file)) {
        if (token == "]" && paths.size() > 1) paths.pop_back();
        std::string& path = paths.back();
        const bool goesOn = token == "." || token == "]" || token == "[" || (token.isName() && path.ends_with('.'));
        if (!goesOn) path.clear();
        if (goesOn || token.isName()) path += token.text;
        size_t number = token.place.line - 1;
        size_t start = token.place.column - 1;
        for (const std::string_view text : split(token.text, '\n')) {
            if (number >= lines.size()) break;
            CodeLine& line = lines[number];
            const std::string_view whole = texts[number++];
            if (line.pieces.empty()) measuredBytes = 0;
            start = std::clamp(start, std::min(measuredBytes, whole.size()), whole.size());
            const int column = line.width + columnAfter(whole.substr(std::min(measuredBytes, start),
                                                                     start - std::min(measuredBytes, start)));
            line.pieces.push_back(
                {replaceAll(text, "\t", "    "), column, colorOfToken(token), token.isName() ? path : ""});
            line.width = column + characterCount(line.pieces.back().text);
            measuredBytes = std::exchange(start, 0) + text.size();
        }
        if (token == "[") paths.emplace_back();
    }
    return lines;
}

}  // namespace kiln
