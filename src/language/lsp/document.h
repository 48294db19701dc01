#pragma once

#include "core/source_file.h"
#include "language/channel.h"

namespace kiln::language {

// A text with the protocol's positions, whose columns count UTF-16 code units.
class Document {
public:
    explicit Document(SourceFile source);

    const std::shared_ptr<const SourceFile>& source() const { return source_; }
    std::string_view text() const { return source_->text; }

    // A position past the end of its line, or of the text, is that end.
    size_t offsetOf(const Json& position) const;
    // Lines and columns count from 1, columns in bytes.
    size_t offsetOf(int line, int column) const;
    int lineAt(size_t offset) const;
    std::string_view lineText(int line) const;
    Json rangeOf(size_t begin, size_t end) const;
    // Of the word at a place, or with a column of 0, of the code on its line.
    Json rangeAt(int line, int column) const;

private:
    Json positionOf(size_t offset) const;

    std::shared_ptr<const SourceFile> source_;
    std::vector<size_t> lineStarts_;
};

// The identifier that holds this offset or ends at it. Empty if there is none.
std::string_view wordAt(std::string_view text, size_t offset);

std::string uriOf(const std::filesystem::path& path);

}  // namespace kiln::language
