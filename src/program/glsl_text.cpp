#include "program/glsl_text.h"

#include <algorithm>

#include "core/text.h"
#include "program/declared_name.h"

namespace kiln {

void GlslText::append(std::string_view lines) {
    appendLines(lines, {});
}

void GlslText::appendTranslated(std::string_view lines, const std::shared_ptr<const SourceFile>& file, int line) {
    appendLines(lines, {file, line});
}

void GlslText::appendMapped(std::string_view line, const SourcePlace& first, std::vector<Column> columns) {
    text_.append(line).push_back('\n');
    origins_.push_back({first, first.isWritten ? std::move(columns) : std::vector<Column>()});
}

void GlslText::append(const GlslText& other) {
    for (const auto& [line, name] : other.declared_) declared_.emplace_back(lineCount() + line, name);
    text_ += other.text_;
    origins_.insert(origins_.end(), other.origins_.begin(), other.origins_.end());
}

void GlslText::declare(DeclaredName name, int line) {
    declared_.emplace_back(line, std::make_shared<const DeclaredName>(std::move(name)));
}

void GlslText::appendLines(std::string_view lines, const SourcePlace& place) {
    if (lines.ends_with('\n')) lines.remove_suffix(1);
    for (const std::string_view line : split(lines, '\n')) appendMapped(line, place, {});
}

SourcePlace GlslText::placeAt(int line, int column) const {
    if (line < 1 || line > std::ssize(origins_)) return {};
    const auto& [first, columns] = origins_[line - 1];
    SourcePlace place = first;
    const auto after = std::ranges::upper_bound(columns, column, {}, &Column::inText);
    if (after != columns.begin()) place.column = after[-1].inSource;
    return place;
}

Location GlslText::origin(int line) const {
    return placeAt(line, 1).locate();
}

bool GlslText::isWrittenByUser(int line) const {
    return placeAt(line, 1).isWritten;
}

GlslText GlslText::withTokensApart() const {
    const std::vector<std::string_view> lines = split(text_, '\n');
    GlslText apart;
    for (size_t i = 0; i < origins_.size(); ++i) {
        const auto& [first, columns] = origins_[i];
        if (columns.empty()) apart.appendMapped(lines[i], first, {});
        for (size_t token = 0; token < columns.size(); ++token) {
            const size_t begin = columns[token].inText - 1;
            const size_t end = token + 1 < columns.size() ? columns[token + 1].inText - 1 : lines[i].size();
            apart.appendMapped(trim(lines[i].substr(begin, end - begin)),
                               {first.file, first.line, columns[token].inSource, true}, {});
        }
    }
    return apart;
}

std::string GlslText::firstFileName() const {
    const auto first = std::ranges::find_if(origins_, [](const Origin& each) { return each.first.file != nullptr; });
    return first == origins_.end() ? "" : first->first.file->name;
}

}  // namespace kiln
