#include "expression/scanner.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "core/text.h"

namespace kiln {
namespace {

size_t tokenLength(std::string_view text) {
    if (text.empty()) return 0;
    const auto isDigit = [&](size_t at) { return at < text.size() && text[at] >= '0' && text[at] <= '9'; };
    const auto wordFrom = [&](size_t at) {
        while (at < text.size() && isIdentifierCharacter(text[at])) ++at;
        return at;
    };
    if (isDigit(0) || (text[0] == '.' && isDigit(1))) {
        double number = 0;
        return wordFrom(std::from_chars(text.begin(), text.end(), number).ptr - text.begin());
    }
    if (isIdentifierCharacter(text[0]) || text[0] == '@' || text[0] == '#') return wordFrom(1);
    constexpr std::array<std::string_view, 6> pairs = {"&&", "||", "==", "!=", "<=", ">="};
    if (std::ranges::count(pairs, text.substr(0, 2)) > 0) return 2;
    // The whole of a character in UTF-8.
    size_t length = 1;
    while (length < text.size() && (text[length] & 0xC0) == 0x80) ++length;
    return length;
}

}  // namespace

ExpressionScanner::ExpressionScanner(std::string_view text, Location start) : text_(text), start_(std::move(start)) {
    moveTo(text.begin());
}

void ExpressionScanner::moveTo(const char* place) {
    const std::string_view rest = trim({place, text_.end()});
    token_ = rest.substr(0, tokenLength(rest));
}

std::string_view ExpressionScanner::take() {
    const std::string_view token = token_;
    moveTo(token.end());
    return token;
}

bool ExpressionScanner::take(std::string_view token) {
    if (token_ != token) return false;
    take();
    return true;
}

void ExpressionScanner::failExpecting(std::string_view what) const {
    if (token_.empty()) failAt(token_, "expected {}, but the expression ends", what);
    if (token_ == "^") failAt(token_, "there is no operator ^; a power is pow(a, b)");
    failAt(token_, "expected {}, not '{}'", what, token_);
}

Location ExpressionScanner::locate(std::string_view token) const {
    Location location = start_;
    if (location.lineText.empty()) {
        location.lineText = text_;
        location.column = 1;
    }
    location.column += static_cast<int>(token.data() - text_.data());
    return location;
}

}  // namespace kiln
