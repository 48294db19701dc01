#pragma once

#include <filesystem>
#include <vector>

namespace kiln::editor {

// The scenes that were last opened or saved and still exist, the newest first.
std::vector<std::filesystem::path> recentFiles();
// A list that cannot be written is not worth a complaint.
void rememberFile(const std::filesystem::path& file);

}  // namespace kiln::editor
