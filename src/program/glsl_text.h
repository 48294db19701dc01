#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/source_file.h"

namespace kiln {

// GLSL with its source map: for each line, the line of a user's file that it came from.
class GlslText {
public:
    // Whole lines that Kiln wrote. A compile error in them is reported as a bug in Kiln.
    void append(std::string_view lines);
    // Whole lines translated from one line of the user's. An error in them is a bug in Kiln too, but a runaway loop is
    // reported at that line.
    void appendTranslated(std::string_view lines, const std::shared_ptr<const SourceFile>& file, int line);
    // The user's own GLSL, which begins at `firstLine` of `file`.
    void appendWritten(std::string_view lines, const std::shared_ptr<const SourceFile>& file, int firstLine = 1);
    void append(const GlslText& other);
    // One line that takes the place of a line of `other`.
    void appendInPlaceOf(std::string_view line, const GlslText& other, int otherLine);

    const std::string& text() const { return text_; }
    // For a line of text(), from 1. Empty if Kiln wrote it.
    Location origin(int line) const;
    bool isWrittenByUser(int line) const;
    // Empty if Kiln wrote it all.
    std::string firstFileName() const;

private:
    struct Origin {
        std::shared_ptr<const SourceFile> file;
        int line = 0;
        bool isWritten = false;
    };

    void appendLines(std::string_view lines, Origin first);
    const Origin* find(int line) const;

    std::string text_;
    std::vector<Origin> origins_;
};

}  // namespace kiln
