#include "language/lsp/document.h"

#include <algorithm>

#include "core/encoding.h"
#include "core/text.h"

namespace kiln::language {
namespace {

// A character's first byte stands for all of it, and one beyond the basic plane takes two units.
int unitsOf(char byte) {
    const auto bits = static_cast<unsigned char>(byte);
    return bits >= 0xF0 ? 2 : bits >= 0x80 && bits < 0xC0 ? 0 : 1;
}

}  // namespace

Document::Document(SourceFile source) : source_(std::make_shared<const SourceFile>(std::move(source))), lineStarts_{0} {
    for (size_t end = text().find('\n'); end != std::string_view::npos; end = text().find('\n', end + 1))
        lineStarts_.push_back(end + 1);
}

size_t Document::offsetOf(const Json& position) const {
    const auto line = position.at("line").get<double>();
    if (line >= static_cast<double>(lineStarts_.size())) return text().size();
    size_t offset = lineStarts_[static_cast<size_t>(std::max(line, 0.0))];
    auto units = position.at("character").get<double>();
    for (; offset < text().size() && text()[offset] != '\n' && (units > 0 || unitsOf(text()[offset]) == 0); ++offset)
        units -= unitsOf(text()[offset]);
    return offset;
}

size_t Document::offsetOf(int line, int column) const {
    if (line > std::ssize(lineStarts_)) return text().size();
    return lineStarts_[std::max(line, 1) - 1] + std::min<size_t>(std::max(column, 1) - 1, lineText(line).size());
}

int Document::lineAt(size_t offset) const {
    return static_cast<int>(std::ranges::upper_bound(lineStarts_, offset) - lineStarts_.begin());
}

std::string_view Document::lineText(int line) const {
    if (line < 1 || line > std::ssize(lineStarts_)) return text().substr(0, 0);
    const std::string_view rest = text().substr(lineStarts_[line - 1]);
    return rest.substr(0, rest.find('\n'));
}

Json Document::positionOf(size_t offset) const {
    const int line = lineAt(offset) - 1;
    int units = 0;
    for (const char byte : text().substr(lineStarts_[line], offset - lineStarts_[line])) units += unitsOf(byte);
    return {{"line", line}, {"character", units}};
}

Json Document::rangeOf(size_t begin, size_t end) const {
    return {{"start", positionOf(begin)}, {"end", positionOf(end)}};
}

Json Document::rangeAt(int line, int column) const {
    if (column == 0) {
        const std::string_view code = trim(lineText(std::max(line, 1)));
        const size_t begin = code.empty() ? offsetOf(line, 1) : code.data() - text().data();
        return rangeOf(begin, begin + code.size());
    }
    const size_t begin = offsetOf(line, column);
    size_t end = begin;
    while (end < text().size() && isIdentifierCharacter(text()[end])) ++end;
    if (end == begin && end < text().size() && text()[end] != '\n') ++end;
    while (end < text().size() && unitsOf(text()[end]) == 0) ++end;
    return rangeOf(begin, end);
}

std::string_view wordAt(std::string_view text, size_t offset) {
    size_t begin = offset;
    size_t end = offset;
    while (begin > 0 && isIdentifierCharacter(text[begin - 1])) --begin;
    while (end < text.size() && isIdentifierCharacter(text[end])) ++end;
    return text.substr(begin, end - begin);
}

std::string uriOf(const std::filesystem::path& path) {
    return "file://" + urlOfPath(absolute(path).lexically_normal());
}

}  // namespace kiln::language
