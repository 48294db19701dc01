// @title, @titles and @text.
#pragma once

#include "core/source_file.h"
#include "dialect/load.h"

namespace kiln {

void applyTitleDirectives(const SourceFile& source, const LoadOptions& options, Program& program);

// Applies --titles FILE.
void addSubtitles(Program& program, const std::filesystem::path& path, const Reporter& report);
// Applies --text NAME=TEXT. The style of the input's @text line stays.
void setText(Program& program, std::string_view name, std::string_view text);

}  // namespace kiln
