#include "program/glsl_text.h"

#include <algorithm>

#include "core/text.h"

namespace kiln {

void GlslText::append(std::string_view lines) {
    appendLines(lines, {});
}

void GlslText::appendTranslated(std::string_view lines, const std::shared_ptr<const SourceFile>& file, int line) {
    appendLines(lines, {file, line, false});
}

void GlslText::appendWritten(std::string_view lines, const std::shared_ptr<const SourceFile>& file, int firstLine) {
    appendLines(lines, {file, firstLine, true});
}

void GlslText::append(const GlslText& other) {
    text_ += other.text_;
    origins_.insert(origins_.end(), other.origins_.begin(), other.origins_.end());
}

void GlslText::appendInPlaceOf(std::string_view line, const GlslText& other, int otherLine) {
    const Origin* found = other.find(otherLine);
    appendLines(line, found ? *found : Origin{});
}

void GlslText::appendLines(std::string_view lines, Origin first) {
    if (lines.ends_with('\n')) lines.remove_suffix(1);
    for (const std::string_view line : split(lines, '\n')) {
        text_.append(line).push_back('\n');
        origins_.push_back(first);
        if (first.isWritten) ++first.line;
    }
}

const GlslText::Origin* GlslText::find(int line) const {
    return line >= 1 && line <= std::ssize(origins_) && origins_[line - 1].file ? &origins_[line - 1] : nullptr;
}

Location GlslText::origin(int line) const {
    const Origin* found = find(line);
    return found ? found->file->locate(found->line) : Location{};
}

std::string GlslText::firstFileName() const {
    const auto first = std::ranges::find_if(origins_, [](const Origin& each) { return each.file != nullptr; });
    return first == origins_.end() ? "" : first->file->name;
}

bool GlslText::isWrittenByUser(int line) const {
    const Origin* found = find(line);
    return found && found->isWritten;
}

}  // namespace kiln
