#include "metal/parse/xcode_project.h"

#include <algorithm>
#include <set>

#include "core/source_file.h"

namespace kiln::metal {
namespace {

namespace fs = std::filesystem;

// A stray Package.swift may stand at the top of a whole disk.
constexpr int maxEntries = 100'000;

bool isProject(const fs::path& folder) {
    std::error_code ignored;
    return std::ranges::any_of(fs::directory_iterator(folder, ignored), [](const fs::directory_entry& entry) {
        return entry.path().filename() == "Package.swift" || entry.path().extension() == ".xcodeproj";
    });
}

bool holdsNoSource(const fs::path& folder) {
    const std::string name = folder.filename();
    return name.starts_with('.') || name == "build" || name == "DerivedData" || name.ends_with(".xcassets");
}

std::set<fs::path> sourceFoldersIn(const fs::path& project) {
    std::set<fs::path> folders;
    std::error_code error;
    fs::recursive_directory_iterator entry(project, fs::directory_options::skip_permission_denied, error);
    for (int seen = 0; !error && entry != end(entry) && seen < maxEntries; entry.increment(error), ++seen) {
        if (holdsNoSource(entry->path())) entry.disable_recursion_pending();
        const std::string extension = extensionOf(entry->path());
        if (extension == ".h" || extension == ".metal") folders.insert(entry->path().parent_path());
    }
    return folders;
}

}  // namespace

std::vector<fs::path> projectFoldersAround(const fs::path& file) {
    std::error_code ignored;
    const fs::path home = fs::weakly_canonical(fs::absolute(file).parent_path(), ignored);
    fs::path project = home;
    for (; !isProject(project); project = project.parent_path()) {
        if (!project.has_relative_path()) return {};
    }
    const std::set<fs::path> found = sourceFoldersIn(project);
    std::vector<fs::path> folders(found.begin(), found.end());
    std::ranges::sort(folders, {}, [&](const fs::path& folder) {
        return std::pair(std::ranges::distance(folder.lexically_relative(home)), folder);
    });
    return folders;
}

}  // namespace kiln::metal
