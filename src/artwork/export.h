#pragma once

#include <mutex>

#include "artwork/artwork.h"
#include "artwork/export_plan.h"

namespace kiln {

// How long work keeps in touch with whoever asked for it.
struct Supervisor {
    Reporter report;
    ProgressListener progress;
    // Once a stop is requested, the work throws Interrupted.
    std::stop_token stop;
};

// Adds up the progress of parts that run side by side.
class SharedProgress {
public:
    // Part i is the work from starts[i] to starts[i + 1], in any unit.
    SharedProgress(ProgressListener listener, std::vector<int64_t> starts);

    ProgressListener ofPart(size_t part);

private:
    ProgressListener listener_;
    std::vector<int64_t> starts_;
    std::mutex mutex_;
    std::vector<std::pair<double, int64_t>> sharesAndFrames_;
};

// Warns if any of the renderers, which have drawn parts of this clip, met a pixel that was NaN.
void warnOfNan(const std::vector<std::optional<int64_t>>& firstFramesWithNan, const Clip& clip, const Reporter& report);

// Makes the plan's file, whole or not at all.
void runExport(Device& device, const Artwork& artwork, const ExportPlan& plan, const Supervisor& supervisor);
// The same from frames that are compiled already, and have not been advanced. The plan is not of a sound.
void exportFrames(Device& device, const Artwork& artwork, FrameSource& frames, const ExportPlan& plan,
                  const Supervisor& supervisor);

}  // namespace kiln
