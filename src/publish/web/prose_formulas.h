#pragma once

#include "core/source_file.h"

namespace kiln {

// Keeps $formulas$ and $$formulas$$ out of Markdown's way, since it would take their _ and * for emphasis. As in
// Pandoc, a single $ opens a formula only before a non-blank, and closes it only after one and before no digit.
class ProseFormulas {
public:
    explicit ProseFormulas(const SourceFile& source);

    // With a marker in the place of each.
    const std::string& markdown() const { return markdown_; }
    // For code and addresses, where a dollar is a dollar.
    std::string asWritten(std::string_view text) const;
    // One that cannot be read stays as it was written, with a warning.
    std::string typeset(std::string_view html) const;

private:
    std::string withMarkersReplaced(std::string_view text,
                                    const std::function<std::string(std::string_view)>& replace) const;

    const SourceFile& source_;
    std::string markdown_;
    // With their dollars, as views into the source.
    std::vector<std::string_view> formulas_;
};

}  // namespace kiln
