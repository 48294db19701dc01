#include "job/reel.h"

#include <algorithm>

namespace kiln {

namespace fs = std::filesystem;

ExportPlan planShot(const Reel& reel, const Shot& shot, const Program& program, const Reporter& report) {
    ExportOptions options = reel.exporting;
    options.time = shot.time;
    options.duration = shot.duration;
    return planExport(options, program, report);
}

std::vector<fs::path> filesOf(const Artwork& artwork) {
    std::vector<fs::path> files = artwork.program().files;
    files.insert(files.begin(), artwork.path());
    files.push_back(artwork.options().audio);
    for (const Input& input : artwork.program().inputs) {
        files.push_back(input.path);
        // The other faces, if it is a cube.
        for (int face = 1; face < 6 && !input.path.empty(); ++face) {
            const std::string name =
                fmt::format("{}_{}{}", input.path.stem().string(), face, input.path.extension().string());
            if (fs::exists(input.path.parent_path() / name)) files.push_back(input.path.parent_path() / name);
        }
    }
    std::erase(files, fs::path());
    std::ranges::sort(files);
    files.erase(std::unique(files.begin(), files.end()), files.end());
    return files;
}

Reel withSourcesMoved(Reel reel, const std::function<fs::path(const fs::path&)>& moved) {
    const auto move = [&](auto& path) {
        if (!path.empty()) path = moved(path).string();
    };
    for (Shot& shot : reel.shots) {
        move(shot.file);
        move(shot.artwork.audio);
        move(shot.artwork.load.mediaFolder);
        for (fs::path& folder : shot.artwork.load.includeFolders) move(folder);
        for (auto& [name, path] : shot.artwork.inputs) move(path);
    }
    return reel;
}

void ignoreDiagnostic(const Diagnostic&) {}

}  // namespace kiln
