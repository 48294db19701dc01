#include "cli/common_options.h"
#include "cli/terminal.h"
#include "cli/values.h"
#include "core/text.h"
#include "job/work.h"

namespace kiln {
namespace {

struct JobAction {
    bool runs = false;
    std::filesystem::path folder;
    // Nothing for the join.
    std::optional<size_t> chunk;
    bool listsMissing = false;
    DeviceChoice device;
};

void printJobStatus(const Job& job, bool listsMissing) {
    std::vector<Receipt> receipts;
    double seconds = 0;
    for (size_t chunk = 0; chunk < job.chunks().size(); ++chunk) {
        if (const std::optional<Receipt> receipt = job.receipt(chunk)) {
            receipts.push_back(*receipt);
            seconds += receipt->seconds;
        } else if (listsMissing) {
            fmt::print("{}\n", chunk);
        }
    }
    if (listsMissing) return;
    fmt::print("{} of {} chunks are done, in {:.1f} s of work\n'{}' {}\n", receipts.size(), job.chunks().size(),
               seconds, job.output().string(), job.isJoined() ? "has been joined" : "has not been joined");
    warnOfMixedDevices(job, receipts, printDiagnostic);
}

int actOnJob(const JobAction& action) {
    if (action.runs && action.listsMissing) failUsage("--missing applies to kiln job status");
    if (!action.runs && action.chunk) failUsage("a chunk's number applies to kiln job run");
    const Job job(action.folder);
    if (!action.runs) {
        printJobStatus(job, action.listsMissing);
        return 0;
    }
    if (action.chunk >= job.chunks().size()) {
        failUsage("there is no chunk {}: the job has {}, counted from 0", *action.chunk, job.chunks().size());
    }
    if (action.chunk && job.receipt(*action.chunk)) return 0;
    runWithFallback(action.device, printDiagnostic, [&](const DeviceChoice& choice) {
        const std::unique_ptr<Device> device = openDevice(choice);
        ProgressBar bar;
        const Supervisor supervisor{printDiagnostic, std::bind_front(&ProgressBar::update, &bar)};
        if (action.chunk) return renderChunks(job, *device, {*action.chunk}, supervisor);
        finishJob(job, *device, supervisor);
    });
    return 0;
}

}  // namespace

Subcommand jobCommand() {
    const auto action = std::make_shared<JobAction>();
    const auto takeVerb = [action](const std::string& text) {
        action->runs = readChoice(text, {"status", "run"}) == 1;
    };
    const auto takeChunk = [action](const std::string& text) {
        if (text != "join") action->chunk = readInteger(text, 0, maxChunks);
    };
    return {
        "job",
        "Inspect or continue a job that kiln render --job started",
        {{"Options",
          {{"ACTION", "", "status or run", takeVerb, Option::Count::Required},
           pathOption("DIR", "", "The job's folder", action->folder, Option::Count::Required),
           {"CHUNK", "",
            "The chunk to render, from 0, or join to render any missing ones and join them (default: join)", takeChunk},
           {"--missing", "", "Lists only the numbers of the chunks that are not done",
            [action](const std::string&) { action->listsMissing = true; }}}},
         {"Device", deviceChoiceOptions(action->device)}},
        {"kiln job status work", "kiln job status work --missing | parallel kiln job run work", "kiln job run work"},
        [action] { return actOnJob(*action); },
    };
}

}  // namespace kiln
