// The state of a simulation at the start of a chunk, so that a worker need not play it from time 0.
#pragma once

#include "job/job.h"

namespace kiln {

// After `chunk` is done: keeps the history for the chunks that follow it, and drops the one that it started from.
void handOnState(const Job& job, size_t chunk, const FrameSource& frames, WorkQueue& queue);

// Gives `frames` the latest whole state from before `chunk`. Returns the frame that comes next, if there was one.
std::optional<int64_t> resumeState(const Job& job, size_t chunk, FrameSource& frames, WorkQueue& queue, Size size);

}  // namespace kiln
