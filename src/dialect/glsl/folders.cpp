#include "dialect/glsl/folders.h"

#include <algorithm>

#include "core/folder.h"
#include "core/text.h"
#include "dialect/json_source.h"

namespace kiln::glsl {

namespace fs = std::filesystem;

namespace {

// The file of a folder that a `require` of the folder means.
std::string mainFileOf(const fs::path& package) {
    const nlohmann::json manifest = parseJson(readSource(package));
    for (const char* key : {"glslify", "main"}) {
        const bool isText = manifest.contains(key) && manifest[key].is_string();
        if (isText && extensionOf(manifest[key].get<std::string>()) != ".js") return manifest[key];
    }
    return "index.glsl";
}

}  // namespace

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

fs::path Folders::requireModule(const std::string& name, const fs::path& from) const {
    std::vector<fs::path> candidates = {from.parent_path() / name};
    for (const fs::path& folder : named_) candidates.push_back(folder / fs::path(name).relative_path());
    for (fs::path above = fs::absolute(from).lexically_normal(); !name.starts_with('.') && above.has_relative_path();) {
        above = above.parent_path();
        candidates.push_back(above / "node_modules" / name);
    }
    std::error_code ignored;
    fs::path forbidden;
    for (const fs::path& candidate : candidates) {
        const fs::path stem = fs::path(replaceAll(candidate.string(), "\\", "/")).lexically_normal();
        const fs::path package = stem / "package.json";
        const bool isPackage = contains(package) && fs::is_regular_file(package, ignored);
        for (const fs::path& path : {stem, fs::path(stem) += ".glsl",
                                     (stem / (isPackage ? mainFileOf(package) : "index.glsl")).lexically_normal()}) {
            if (!fs::is_regular_file(path, ignored)) continue;
            if (contains(path)) return path;
            if (forbidden.empty()) forbidden = path;
        }
    }
    if (!forbidden.empty()) fail("'{}' is outside the shader's folder; to allow it, name its folder with -I", name);
    return require(name, from);
}

}  // namespace kiln::glsl
