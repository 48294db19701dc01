#pragma once

#include <memory>

#include "core/source_file.h"

namespace kiln::debug {

// A line of a user's file. Two are equal even if the file was read twice.
struct SourceLine {
    std::shared_ptr<const SourceFile> file;
    int line = 0;

    std::string_view fileName() const { return file ? std::string_view(file->name) : std::string_view(); }
    Location locate() const { return file ? file->locate(line) : Location{}; }

    std::strong_ordering operator<=>(const SourceLine& other) const {
        const std::strong_ordering byFile = fileName() <=> other.fileName();
        return byFile != 0 ? byFile : line <=> other.line;
    }
    bool operator==(const SourceLine& other) const { return (*this <=> other) == 0; }
};

}  // namespace kiln::debug
