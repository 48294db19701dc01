#include "publish/port/text_layout.h"

#include "core/text.h"

namespace kiln::port {
namespace {

// Each with its line end, but a block comment is never divided.
std::vector<std::string_view> linesOfGap(std::string_view gap) {
    std::vector<std::string_view> lines;
    size_t start = 0;
    for (size_t at = 0; at < gap.size(); ++at) {
        if (gap.substr(at, 2) == "/*") at = std::min(gap.find("*/", at + 2), gap.size() - 2) + 1;
        if (gap.substr(at, 2) == "//") at = std::min(gap.find('\n', at), gap.size() - 1);
        if (gap[at] != '\n') continue;
        lines.push_back(gap.substr(start, at + 1 - start));
        start = at + 1;
    }
    lines.push_back(gap.substr(start));
    return lines;
}

void endLine(std::string& text) {
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
}

bool isLegalNotice(std::string_view comment) {
    const std::string text = lowerCase(comment);
    return text.find("licen") != std::string::npos || text.find("copyright") != std::string::npos;
}

std::string withoutSpareBlanks(const std::string& text) {
    std::string tidy;
    for (const std::string_view line : split(text, '\n')) {
        const std::string_view kept = line.substr(0, line.find_last_not_of(" \t") + 1);
        if (!kept.empty() || (!tidy.empty() && !tidy.ends_with("\n\n"))) tidy.append(kept).push_back('\n');
    }
    if (tidy.ends_with("\n\n")) tidy.pop_back();
    return tidy;
}

}  // namespace

TextLayout::TextLayout(const glsl::Transcript& transcript) : transcript_(transcript) {
    for (size_t at = 0; at < transcript.size(); ++at) {
        const SourceFile* source = transcript[at].token.place.file.get();
        if (!source) continue;
        File& file = files_[source];
        file.lastToken = at;
        if (!file.lineStarts.empty()) continue;
        for (const std::string_view line : split(source->text, '\n'))
            file.lineStarts.push_back(line.data() - source->text.data());
    }
}

std::string TextLayout::takeGap(size_t written) {
    const glsl::Token& token = transcript_[written].token;
    const char* plain = token.startsLine ? "\n" : token.followsSpace ? " " : "";
    if (!token.place.file) return plain;
    const std::string& text = token.place.file->text;
    File& file = files_.at(token.place.file.get());
    const size_t start = file.lineStarts.at(token.place.line - 1) + token.place.column - 1;
    // A file may be read twice, and a loop may have been unrolled.
    if (start < file.offset || text.compare(start, token.text.size(), token.text) != 0) return plain;
    const size_t from = std::exchange(file.offset, start + token.text.size());
    const std::string gap = text.substr(from, start - from);
    if (from > 0) return namesIn(gap).empty() ? gap : plain;

    // What opens a file speaks of all of it.
    endLine(textOf(last_));
    const size_t lineEnd = gap.rfind('\n') + 1;
    textOf(Destination::Body) += "\n" + gap.substr(0, lineEnd);
    last_ = Destination::Nowhere;
    return "\n" + gap.substr(lineEnd);
}

void TextLayout::divide(std::string_view gap, Destination next) {
    const std::vector<std::string_view> lines = linesOfGap(gap);
    size_t attached = std::max<size_t>(lines.size() - 1, 1);
    while (attached > 1 && !trim(lines[attached - 1]).empty()) --attached;
    endLine(textOf(last_) += lines[0]);
    endLine(textOf(next));
    const bool isLeftOut = last_ == Destination::Nowhere && next == Destination::Nowhere;
    for (size_t i = 1; i < lines.size(); ++i) {
        const bool staysInBody = (i < attached && !isLeftOut) || (next == Destination::Nowhere && isLegalNotice(gap));
        textOf(staysInBody ? Destination::Body : next) += lines[i];
    }
}

void TextLayout::write(size_t written, Destination destination, const std::string& text, bool joinsLeft) {
    const std::string gap = takeGap(written);
    const bool isBlank = gap.find_first_not_of(" \t") == std::string::npos;
    if (destination != last_ || destination == Destination::Nowhere) {
        divide(gap, destination);
    } else if (!isBlank || (!joinsLeft && !wasErased_)) {
        textOf(destination) += gap;
    }
    std::string& code = textOf(destination);
    if (!code.empty() && !text.empty() && isIdentifierCharacter(code.back()) && isIdentifierCharacter(text.front()))
        code += ' ';
    code += text;
    wasErased_ = text.empty();
    last_ = destination;
    endFileAt(written);
}

void TextLayout::skip(size_t written) {
    takeGap(written);
    endFileAt(written);
}

void TextLayout::append(Destination destination, const std::string& text) {
    if (destination != last_) endLine(textOf(destination));
    textOf(last_ = destination) += text;
}

void TextLayout::endFileAt(size_t written) {
    const SourceFile* source = transcript_[written].token.place.file.get();
    if (!source || files_.at(source).lastToken != written) return;
    const std::string rest = source->text.substr(files_.at(source).offset);
    if (namesIn(rest).empty()) divide(rest + "\n\n", last_);
    endLine(textOf(last_));
}

PatchedText TextLayout::finish() {
    return {withoutSpareBlanks(textOf(Destination::Body)), withoutSpareBlanks(textOf(Destination::EntryPoint))};
}

}  // namespace kiln::port
