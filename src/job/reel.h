#pragma once

#include "artwork/export.h"

namespace kiln {

// One stretch of one artwork.
struct Shot {
    std::filesystem::path file;
    ArtworkOptions artwork;
    std::optional<double> time;
    std::optional<double> duration;
    // For this long at its end, picture and sound fade to nothing.
    double fadeSeconds = 0;
    // Empty if it begins no chapter.
    std::string chapter;
};

// What a job makes: one file, from shots that follow each other. Only a video can have more than one.
struct Reel {
    // Its time and duration are not read: each shot has its own.
    ExportOptions exporting;
    std::vector<Shot> shots;
};

ExportPlan planShot(const Reel& reel, const Shot& shot, const Program& program, const Reporter& report);

// The reel with each path that it reads replaced by `moved(path)`.
Reel withSourcesMoved(Reel reel, const std::function<std::filesystem::path(const std::filesystem::path&)>& moved);

}  // namespace kiln
