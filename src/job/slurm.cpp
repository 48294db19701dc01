#include "job/slurm.h"

#include <unistd.h>

#include <algorithm>
#include <map>

#include "core/encoding.h"
#include "core/interrupt.h"
#include "core/output_file.h"
#include "core/source_file.h"
#include "core/system/system.h"
#include "core/text.h"
#include "job/embedded.h"

namespace kiln {

namespace fs = std::filesystem;

namespace {

// Slurm's usual MaxArraySize allows task numbers up to 1,000.
constexpr size_t tasksInArray = 1000;

std::string askSlurm(const Arguments& command, std::string_view doing) {
    // These would filter what Kiln asks about, or make the join a task of an array.
    const std::vector<std::string_view> withheld = {"SQUEUE_", "SCANCEL_", "SBATCH_ARRAY_INX=", "SLURM_ARRAY_"};
    Process tool(command,
                 fmt::format("{} was not found; --slurm needs Slurm's commands (the package slurm-client). "
                             "Without it, --job renders on this machine",
                             command[0]),
                 withheld);
    const std::string reply = tool.output().readToEnd();
    tool.finish(doing);
    return std::string(trim(reply));
}

// Slurm is asked by name, which outlasts this process and needs no record.
std::string slurmName(const Job& job) {
    return "kiln-" + digestOf(job.folder().string()).substr(0, 12);
}

bool isQueued(const Job& job) {
    return !askSlurm({"squeue", "--all", "--me", "--noheader", "--format=%i", "--name=" + slurmName(job)},
                     "cannot ask Slurm about the job")
                .empty();
}

// As "0-3,7".
std::string arrayIndices(const std::vector<size_t>& chunks) {
    std::vector<std::string> runs;
    for (size_t first = 0, last = 0; first < chunks.size(); first = ++last) {
        while (last + 1 < chunks.size() && chunks[last + 1] == chunks[last] + 1) ++last;
        runs.push_back(fmt::format("{}-{}", chunks[first], chunks[last]));
    }
    return join(runs, ",");
}

// Returns Slurm's number for it.
std::string submitScript(const Job& job, const SlurmOptions& options, const Arguments& own, const std::string& task) {
    Arguments command = {"sbatch", "--requeue", "--output=/dev/null"};
    command += options.sbatch;
    command += {"--parsable", "--job-name=" + slurmName(job)};
    command += own;
    command += {job.folder() / "batch.sh", os::executablePath(), job.folder(), task};
    command += {"--device", options.device.id};
    if (options.device.threads > 0) command += {"--threads", std::to_string(options.device.threads)};
    const std::string reply = askSlurm(command, "Slurm rejected the job");
    return reply.substr(0, reply.find(';'));
}

void cancelJob(const Job& job) {
    askSlurm({"scancel", "--me", "--name=" + slurmName(job)}, "cannot cancel the job");
}

// Returns Slurm's numbers for the arrays.
std::vector<std::string> submitChunks(const Job& job, const SlurmOptions& options, const Reporter& report) {
    std::map<size_t, std::vector<size_t>> tasksByFirstChunk;
    for (const size_t chunk : job.missingChunks())
        tasksByFirstChunk[chunk - chunk % tasksInArray].push_back(chunk % tasksInArray);
    std::vector<std::string> arrays;
    for (const auto& [firstChunk, tasks] : tasksByFirstChunk) {
        try {
            arrays.push_back(
                submitScript(job, options, {"--array=" + arrayIndices(tasks)}, std::to_string(firstChunk)));
        } catch (const Error& error) {
            if (job.chunks().size() == 1) throw;
            fail("{}. If its {} chunks are too many for this cluster, start it again with a larger --chunk",
                 error.diagnostics().front().message, job.chunks().size());
        }
        report({Severity::Note, fmt::format("submitted {} chunk{} as Slurm job {}", tasks.size(),
                                            tasks.size() == 1 ? "" : "s", arrays.back())});
    }
    return arrays;
}

void submitJob(const Job& job, const SlurmOptions& options, const Reporter& report) {
    job.markJoined(false);
    fs::remove_all(job.folder() / "logs");
    fs::create_directory(job.folder() / "logs");
    writeFile(job.folder() / "batch.sh", embedded::batch_sh);
    try {
        // Not afterok: the join itself renders what a failed task left undone.
        const std::vector<std::string> arrays = submitChunks(job, options, report);
        submitScript(job, options,
                     arrays.empty() ? Arguments() : Arguments{"--dependency=afterany:" + join(arrays, ":")}, "join");
    } catch (const Error&) {
        cancelJob(job);
        throw;
    }
}

void showSlurmProgress(const std::vector<Job>& jobs, const ProgressListener& progress) {
    if (!progress) return;
    // The join counts as one more chunk.
    double done = 0;
    double all = 0;
    for (const Job& job : jobs) {
        for (size_t chunk = 0; chunk < job.chunks().size(); ++chunk) done += job.claimedReceipt(chunk) ? 1 : 0;
        done += job.isJoined() ? 1 : 0;
        all += static_cast<double>(job.chunks().size() + 1);
    }
    progress(done / all, 0);
}

// Looks less often as time goes on, since every question takes the scheduler's attention.
void awaitJobs(const std::vector<Job>& jobs, const Supervisor& supervisor) {
    constexpr int tickMicroseconds = 100'000;
    constexpr int mostTicks = 150;
    for (int ticks = 5; std::ranges::any_of(jobs, isQueued); ticks = std::min(ticks + 1, mostTicks)) {
        showSlurmProgress(jobs, supervisor.progress);
        for (int tick = 0; tick < ticks; ++tick) {
            if (interrupted() || supervisor.stop.stop_requested()) throw Interrupted();
            usleep(tickMicroseconds);
        }
    }
}

void checkOutcome(const Job& job, const Reporter& report) {
    const fs::path logs = job.folder() / "logs";
    const fs::path log = logs / "join.log";
    const std::string said(trim(fs::exists(log) ? readFile(log, maxSourceBytes) : ""));
    if (job.isJoined()) {
        if (!said.empty()) report({Severity::Note, "the join said:\n" + said});
        return;
    }
    if (!fs::exists(logs) || fs::is_empty(logs)) {
        fail(
            "no task reached the job folder '{}'. Unless the tasks were cancelled, the nodes cannot see it: choose a "
            "folder on a file system that they share",
            job.folder().string());
    }
    fail("the job in '{}' was not finished; the same command resumes it. Its tasks' logs are in '{}'{}",
         job.folder().string(), logs.string(), said.empty() ? "" : ", and the join said:\n" + said);
}

void answerInterrupt(const std::vector<Job>& jobs, const SlurmOptions& options, const Reporter& report) {
    clearInterrupt();
    if (options.wantsCancel && options.wantsCancel()) {
        std::ranges::for_each(jobs, cancelJob);
        return;
    }
    for (const Job& job : jobs) {
        report({Severity::Note, fmt::format("Slurm goes on. The same command watches it again, and scancel --name={} "
                                            "cancels it",
                                            slurmName(job))});
    }
}

}  // namespace

void runOnSlurm(const std::vector<Job>& jobs, const SlurmOptions& options, const Supervisor& supervisor) {
    askSlurm({"sbatch", "--version"}, "cannot use Slurm");
    try {
        for (const Job& job : jobs) {
            if (!isQueued(job)) submitJob(job, options, supervisor.report);
        }
        awaitJobs(jobs, supervisor);
    } catch (const Interrupted&) {
        answerInterrupt(jobs, options, supervisor.report);
        throw;
    }
    for (const Job& job : jobs) checkOutcome(job, supervisor.report);
}

}  // namespace kiln
