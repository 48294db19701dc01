#pragma once

#include <filesystem>
#include <string>

#include "core/diagnostic.h"
#include "core/geometry.h"

namespace kiln {

// A PNG of the lettering alone, on nothing. Both lines are plain text, in any script.
void drawTitle(const std::string& overline, const std::string& title, Size size, const std::filesystem::path& path,
               const Reporter& report);

}  // namespace kiln
