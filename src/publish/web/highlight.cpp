#include "publish/web/highlight.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/encoding.h"
#include "core/text.h"
#include "publish/embedded.h"

namespace kiln {
namespace {

struct Span {
    size_t length = 1;
    std::string_view kind;
};

// keywords.txt has a paragraph of keywords, then one of types without their sizes.
std::string_view kindOfWord(std::string_view word) {
    static const auto lists = [] {
        std::array<std::set<std::string_view>, 2> words;
        const size_t gap = embedded::keywords_txt.find("\n\n");
        std::array texts = {embedded::keywords_txt.substr(0, gap), embedded::keywords_txt.substr(gap)};
        for (size_t i = 0; i < texts.size(); ++i) {
            while (!trim(texts[i]).empty()) words[i].insert(takeWord(texts[i]));
        }
        return words;
    }();
    if (lists[0].contains(word)) return "keyword";
    return lists[1].contains(word.substr(0, word.find_first_of("234"))) ? "type" : "";
}

size_t lengthThrough(std::string_view code, std::string_view ending, size_t from) {
    const size_t at = code.find(ending, from);
    return at == std::string_view::npos ? code.size() : at + ending.size();
}

size_t stringLength(std::string_view code) {
    size_t at = 1;
    while (at < code.size() && code[at] != '"' && code[at] != '\n') at += code[at] == '\\' ? 2 : 1;
    return std::min(at + 1, code.size());
}

Span nextSpan(std::string_view code) {
    if (code.starts_with("//")) return {std::min(code.find('\n'), code.size()), "comment"};
    if (code.starts_with("/*")) return {lengthThrough(code, "*/", 2), "comment"};
    if (code.starts_with('"')) return {stringLength(code), "string"};
    const bool isNumber = code[0] >= '0' && code[0] <= '9';
    // Bytes past ASCII are letters here, so that no character is cut in two.
    const auto goesOn = [&](char each) {
        return isIdentifierCharacter(each) || (each & 0x80) != 0 || (isNumber && each == '.');
    };
    if (!goesOn(code[0]) && code[0] != '#') return {};
    const auto length = static_cast<size_t>(std::find_if_not(code.begin() + 1, code.end(), goesOn) - code.begin());
    if (isNumber || code[0] == '#') return {length, isNumber ? "number" : "directive"};
    const std::string_view kind = kindOfWord(code.substr(0, length));
    return {length, kind.empty() && code.substr(length).starts_with('(') ? "call" : kind};
}

}  // namespace

std::string highlighted(std::string_view code, const std::set<int>& markedLines) {
    std::string html;
    code = code.substr(0, code.find_last_not_of('\n') + 1);
    bool isMarked = false;
    for (int line = 1; !code.empty();) {
        if (markedLines.contains(line) != isMarked) {
            isMarked = !isMarked;
            html += isMarked ? "<mark>" : "</mark>";
        }
        const Span span = nextSpan(code);
        const std::string text = escapeMarkup(code.substr(0, span.length));
        html += span.kind.empty() ? text : fmt::format("<span class=\"{}\">{}</span>", span.kind, text);
        line += static_cast<int>(std::ranges::count(text, '\n'));
        code.remove_prefix(span.length);
    }
    return isMarked ? html + "</mark>" : html;
}

}  // namespace kiln
