#include "core/folder.h"

#include <algorithm>

namespace kiln {

bool isInsideFolder(const std::filesystem::path& path, const std::filesystem::path& folder) {
    std::error_code error;
    const std::filesystem::path real = weakly_canonical(absolute(path), error);
    if (error) return false;
    std::filesystem::path root = weakly_canonical(absolute(folder / ""), error);
    if (!root.has_filename()) root = root.parent_path();
    return !error && std::ranges::mismatch(root, real).in1 == root.end();
}

}  // namespace kiln
