#pragma once

#include <filesystem>

namespace kiln::metal {

// The same file with no "." or ".." on the way. It stays as it was written unless a ".." leaves a linked folder.
std::filesystem::path normalPath(const std::filesystem::path& file);

}  // namespace kiln::metal
