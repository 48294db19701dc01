#include "dialect/glsl/folders.h"

#include <algorithm>

#include "core/folder.h"
#include "core/text.h"

namespace kiln::glsl {

namespace fs = std::filesystem;

Folders::Folders(const fs::path& shader, const LoadOptions& options)
    : own_(fs::absolute(shader).parent_path()), named_(options.includeFolders) {
    if (!options.mediaFolder.empty()) named_.push_back(options.mediaFolder);
    for (const fs::path& folder : named_) {
        std::error_code ignored;
        if (!fs::is_directory(folder, ignored)) fail("there is no folder '{}'", folder.string());
    }
}

bool Folders::contains(const fs::path& path) const {
    const auto holds = [&](const fs::path& folder) { return isInsideFolder(path, folder); };
    return holds(own_) || std::ranges::any_of(named_, holds);
}

std::optional<fs::path> Folders::find(const std::string& name, const fs::path& from, const Location& location) const {
    if (name.find("://") != std::string::npos) failAt(location, "'{}' is a URL; Kiln never uses the network", name);
    std::vector<fs::path> bases = named_;
    bases.insert(bases.begin(), from.parent_path());
    bool isAnywhereAllowed = false;
    for (const fs::path& base : bases) {
        fs::path candidate = (base / replaceAll(name, "\\", "/")).lexically_normal();
        if (!contains(candidate)) continue;
        isAnywhereAllowed = true;
        std::error_code ignored;
        if (fs::is_regular_file(candidate, ignored)) return candidate;
    }
    if (isAnywhereAllowed) return std::nullopt;
    failAt(location, "'{}' is outside the shader's folder; to allow it, name its folder with -I", name);
}

fs::path Folders::require(const std::string& name, const fs::path& from, const Location& location) const {
    const std::optional<fs::path> path = find(name, from, location);
    if (!path) failAt(location, "cannot find '{}' beside the shader or in a folder named with -I", name);
    return *path;
}

}  // namespace kiln::glsl
