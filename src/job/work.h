#pragma once

#include "job/job.h"

namespace kiln {

// Renders these chunks, given in order. Those that follow each other share one start.
void renderChunks(const Job& job, Device& device, const std::vector<size_t>& chunks, const Supervisor& supervisor);

// Renders whatever chunks are not done, makes the sound, and joins them into the job's output.
void finishJob(const Job& job, Device& device, const Supervisor& supervisor);

// Says so if the chunks came from different kinds of device, and that can show.
void warnOfMixedDevices(const Job& job, const std::vector<Receipt>& receipts, const Reporter& report);

}  // namespace kiln
