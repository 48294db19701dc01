#pragma once

#include "core/source_file.h"
#include "media/lettering/lettering.h"

namespace kiln {

inline constexpr size_t maxCaptions = 20000;

// Reads a SubRip (.srt) file. Its formatting tags are left out, with a note.
std::vector<Caption> parseSubtitles(const SourceFile& source, const LetteringStyle& style, const Reporter& report);

// Fails if the text is too long, or is not UTF-8.
void checkLettering(std::string_view text, const Location& location = {});

}  // namespace kiln
