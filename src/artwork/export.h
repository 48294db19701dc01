#pragma once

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

// Makes the plan's file, whole or not at all.
void runExport(Device& device, const Artwork& artwork, const ExportPlan& plan, const Supervisor& supervisor);

}  // namespace kiln
