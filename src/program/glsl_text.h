#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/source_file.h"

namespace kiln {

struct DeclaredName;

// A place in a user's file, as a source map holds it. It has no file if Kiln wrote the code.
struct SourcePlace {
    std::shared_ptr<const SourceFile> file;
    int line = 0;
    int column = 0;
    // The user wrote this GLSL, and not the Metal that it was translated from.
    bool isWritten = false;

    Location locate() const { return file ? file->locate(line, column) : Location{}; }
};

// GLSL with its source map: for each line, the line of a user's file that it came from, and where the user wrote GLSL,
// the column of each token.
class GlslText {
public:
    // Where a token begins, from 1.
    struct Column {
        int inText = 0;
        int inSource = 0;
    };

    // Whole lines that Kiln wrote. A compile error in them is reported as a bug in Kiln.
    void append(std::string_view lines);
    // Whole lines translated from one line of the user's. An error in them is a bug in Kiln too, but a runaway loop is
    // reported at that line.
    void appendTranslated(std::string_view lines, const std::shared_ptr<const SourceFile>& file, int line);
    // One line, whose first token is from `first`.
    void appendMapped(std::string_view line, const SourcePlace& first, std::vector<Column> columns);
    void append(const GlslText& other);
    // Notes a name that a line of text() declares, counted from 1.
    void declare(DeclaredName name, int line);

    const std::string& text() const { return text_; }
    // For a line of text(), from 1. Empty if Kiln wrote it.
    Location origin(int line) const;
    // Of the token that begins at or before a column of text().
    SourcePlace placeAt(int line, int column) const;
    bool isWrittenByUser(int line) const;
    int lineCount() const { return static_cast<int>(origins_.size()); }
    // With their lines.
    const std::vector<std::pair<int, std::shared_ptr<const DeclaredName>>>& declaredNames() const { return declared_; }
    // The same code with each of the user's tokens on a line of its own, for a compiler that reports only lines.
    GlslText withTokensApart() const;
    // Empty if Kiln wrote it all.
    std::string firstFileName() const;

private:
    struct Origin {
        SourcePlace first;
        std::vector<Column> columns;
    };

    void appendLines(std::string_view lines, const SourcePlace& place);

    std::string text_;
    std::vector<Origin> origins_;
    std::vector<std::pair<int, std::shared_ptr<const DeclaredName>>> declared_;
};

}  // namespace kiln
