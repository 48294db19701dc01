#pragma once

#include "artwork/apply_plan.h"
#include "artwork/export.h"

namespace kiln {

// What the user asked for. The rest comes from each input.
struct ApplyOptions {
    ExportOptions exporting;
    bool isSizeGiven = false;
    bool isDepthGiven = false;
};

// Compiles `filter` once, and runs it on each task's input. Of several tasks, one that fails is reported, and the rest
// are done. Returns how many failed.
size_t applyFilter(Device& device, const Artwork& filter, const std::vector<ApplyTask>& tasks,
                   const ApplyOptions& options, const Supervisor& supervisor);

}  // namespace kiln
