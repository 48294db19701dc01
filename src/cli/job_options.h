#pragma once

#include "cli/subcommand.h"
#include "job/slurm.h"

namespace kiln {

struct JobRequest {
    int64_t chunkSize = 0;
    // sbatch's options, if the job is for Slurm.
    std::optional<std::vector<std::string>> slurm;
};

// --chunk and --slurm.
Options jobOptions(JobRequest& request);

// Nothing without --slurm. Ctrl-C asks at the terminal whether to cancel.
std::optional<SlurmOptions> slurmOptionsFor(const JobRequest& request, const DeviceChoice& device);

}  // namespace kiln
