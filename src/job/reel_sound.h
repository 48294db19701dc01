#pragma once

#include "job/job.h"

namespace kiln {

// Writes the sound of all of a job's shots as one WAV file in `folder`, and returns its path. Empty if all are silent.
std::filesystem::path writeReelSound(const Job& job, Device& device, const std::filesystem::path& folder,
                                     const Supervisor& supervisor);

}  // namespace kiln
