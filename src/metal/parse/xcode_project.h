#pragma once

#include <filesystem>
#include <vector>

namespace kiln::metal {

// Xcode finds a header by its name alone, and links every .metal file, wherever in the project they are. These are the
// folders that hold either kind, in the Xcode project or Swift package around `file`, the nearest first.
std::vector<std::filesystem::path> projectFoldersAround(const std::filesystem::path& file);

}  // namespace kiln::metal
