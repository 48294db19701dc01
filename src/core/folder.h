#pragma once

#include <filesystem>

namespace kiln {

// Whether `path` is in or below `folder`, once links are followed. Neither need exist.
bool isInsideFolder(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace kiln
