#include "language/lsp/cursor.h"

#include <algorithm>

#include "core/text.h"
#include "language/lsp/document.h"

namespace kiln::language {
namespace {

constexpr std::string_view blanks = " \t\n";

std::string_view withoutLastBlanks(std::string_view code) {
    return code.substr(0, code.find_last_not_of(blanks) + 1);
}

int bracketChange(char letter) {
    return letter == '(' || letter == '[' ? 1 : letter == ')' || letter == ']' ? -1 : 0;
}

std::string_view withoutLastBrackets(std::string_view code) {
    for (int depth = 0; !code.empty() && (depth < 0 || bracketChange(code.back()) < 0);) {
        depth += bracketChange(code.back());
        code = withoutLastBlanks(code.substr(0, code.size() - 1));
    }
    return code;
}

bool takeLastDot(std::string_view& code) {
    code = withoutLastBlanks(code);
    const size_t length = code.ends_with('.') ? 1 : code.ends_with("->") ? 2 : 0;
    code = withoutLastBlanks(code.substr(0, code.size() - length));
    return length > 0;
}

}  // namespace

std::string withoutComments(std::string_view text) {
    std::string code(text);
    for (size_t at = code.find('/'); at != std::string::npos && at + 1 < code.size(); at = code.find('/', at + 1)) {
        const bool isBlock = code[at + 1] == '*';
        if (!isBlock && code[at + 1] != '/') continue;
        const size_t close = code.find(isBlock ? "*/" : "\n", at + 2);
        const size_t end = close == std::string::npos ? code.size() : close + (isBlock ? 2 : 0);
        std::replace_if(&code[at], &code[end], [](char letter) { return letter != '\n'; }, ' ');
    }
    return code;
}

std::optional<std::vector<std::string>> objectBefore(std::string_view code, size_t offset) {
    code = code.substr(0, offset);
    if (!takeLastDot(code)) return std::nullopt;
    std::vector<std::string> names;
    do {
        code = withoutLastBrackets(code);
        const std::string_view name = wordAt(code, code.size());
        if (!isIdentifier(name)) return std::vector<std::string>();
        names.emplace_back(name);
        code.remove_suffix(name.size());
    } while (takeLastDot(code));
    std::ranges::reverse(names);
    return names;
}

std::optional<OpenCall> callAround(std::string_view code, size_t offset) {
    int commas = 0;
    int depth = 0;
    const size_t statement = code.substr(0, offset).find_last_of(";{}") + 1;
    for (size_t end = offset; end > statement; --end) {
        const size_t at = end - 1;
        depth += bracketChange(code[at]);
        commas += code[at] == ',' && depth == 0 ? 1 : 0;
        if (depth <= 0) continue;
        const std::string_view before = withoutLastBlanks(code.substr(0, at));
        const std::string_view name = wordAt(before, before.size());
        if (code[at] == '(' && isIdentifier(name))
            return OpenCall{before.size() - name.size(), std::string(name), commas};
        commas = depth = 0;
    }
    return std::nullopt;
}

std::optional<size_t> argumentCountAfter(std::string_view code, size_t offset) {
    const size_t open = code.find_first_not_of(blanks, offset);
    if (open == std::string_view::npos || code[open] != '(') return std::nullopt;
    size_t commas = 0;
    int depth = 0;
    for (size_t at = open; at < code.size(); ++at) {
        depth += bracketChange(code[at]);
        commas += code[at] == ',' && depth == 1 ? 1 : 0;
        if (depth == 0) return trim(code.substr(open + 1, at - open - 1)).empty() ? 0 : commas + 1;
    }
    return std::nullopt;
}

}  // namespace kiln::language
