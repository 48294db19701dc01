#pragma once

#include "debug/hazard.h"
#include "debug/line_values.h"
#include "debug/profiler.h"
#include "studio/live/debugger/highlighting.h"

namespace kiln {

// What is known of a file's lines. Any of it may still be missing.
struct Annotations {
    const debug::LineValues* values = nullptr;
    const debug::Profile* profile = nullptr;
    std::span<const debug::Finding> findings;
    std::span<const debug::Watch> watches;
    const debug::Watch* pinned = nullptr;
};

// What the user did in one frame.
struct ListingEvents {
    const debug::Watch* hovered = nullptr;
    bool isClicked = false;
    std::optional<std::pair<debug::SourceLine, size_t>> choice;
    const debug::Finding* example = nullptr;
};

// A file's code, with costs and hazards in the margin and a pixel's values beside it.
class Listing {
public:
    void open(std::shared_ptr<const SourceFile> file);
    const std::shared_ptr<const SourceFile>& file() const { return file_; }
    void scrollTo(int line) { wantedLine_ = line; }

    // Fills the current ImGui window.
    ListingEvents draw(const Annotations& annotations);

private:
    std::shared_ptr<const SourceFile> file_;
    std::vector<CodeLine> lines_;
    int wantedLine_ = 0;
};

}  // namespace kiln
