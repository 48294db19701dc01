#pragma once

#include "device/choose.h"
#include "job/job.h"

namespace kiln {

struct SlurmOptions {
    // Passed to each sbatch.
    std::vector<std::string> sbatch;
    // What each task opens.
    DeviceChoice device;
    // Asked after an interrupt whether to cancel what was submitted.
    std::function<bool()> wantsCancel;
};

// Submits each job's missing chunks as an array, with a join that depends on it, and waits until all are joined. A job
// that Slurm already has is only waited for.
void runOnSlurm(const std::vector<Job>& jobs, const SlurmOptions& options, const Supervisor& supervisor);

}  // namespace kiln
