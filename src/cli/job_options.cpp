#include "cli/job_options.h"

#include <unistd.h>

#include <cstdio>

#include "cli/values.h"
#include "core/encoding.h"

namespace kiln {
namespace {

bool askWhetherToCancel() {
    if (isatty(STDIN_FILENO) == 0) return false;
    fmt::print(stderr, "\nCancel the Slurm jobs too? Finished chunks are kept. [y/N] ");
    const int answer = std::getchar();
    return answer == 'y' || answer == 'Y';
}

}  // namespace

Options jobOptions(JobRequest& request) {
    return {{"--chunk", "N", "How many frames, or rows of a still, make one chunk of a job",
             [&](const std::string& text) { request.chunkSize = readInteger(text, 1, 1'000'000'000); }},
            {"--slurm", "[=OPTIONS]", "Renders the chunks through Slurm, with these options for sbatch",
             [&](const std::string& text) { request.slurm = shellWords(text); }}};
}

std::optional<SlurmOptions> slurmOptionsFor(const JobRequest& request, const DeviceChoice& device) {
    if (!request.slurm) return std::nullopt;
    return SlurmOptions{*request.slurm, device, askWhetherToCancel};
}

}  // namespace kiln
