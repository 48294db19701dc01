#include "job/reel.h"

namespace kiln {

namespace fs = std::filesystem;

ExportPlan planShot(const Reel& reel, const Shot& shot, const Program& program, const Reporter& report) {
    ExportOptions options = reel.exporting;
    options.time = shot.time;
    options.duration = shot.duration;
    return planExport(options, program, report);
}

Reel withSourcesMoved(Reel reel, const std::function<fs::path(const fs::path&)>& moved) {
    const auto move = [&](auto& path) {
        if (!path.empty()) path = moved(path).string();
    };
    for (Shot& shot : reel.shots) {
        move(shot.file);
        move(shot.artwork.audio);
        move(shot.artwork.subtitles);
        move(shot.artwork.load.mediaFolder);
        for (fs::path& folder : shot.artwork.load.includeFolders) move(folder);
        for (StageLink& link : shot.artwork.load.then) move(link.file);
        for (auto& [name, path] : shot.artwork.inputs) move(path);
    }
    return reel;
}

}  // namespace kiln
