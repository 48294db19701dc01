#pragma once

#include <imgui.h>

#include "core/source_file.h"

namespace kiln {

// A run of one colour, within a line.
struct CodePiece {
    std::string text;
    // In characters, with tabs expanded.
    int column = 0;
    ImU32 color = 0;
    // Of a name: all that leads up to it, as "hit.normal" does for its last word. Indices are left empty.
    std::string path;
};

struct CodeLine {
    std::vector<CodePiece> pieces;
    int width = 0;
};

std::vector<CodeLine> highlight(const std::shared_ptr<const SourceFile>& file);

int characterCount(std::string_view text);

}  // namespace kiln
