#include "cli/common_options.h"
#include "cli/job_options.h"
#include "cli/terminal.h"
#include "cli/values.h"
#include "core/text.h"
#include "publish/episode/build.h"

namespace kiln {
namespace {

struct BuildRequest {
    std::filesystem::path source;
    std::filesystem::path output;
    BuildOptions options;
    JobRequest job;
    bool isDurationAuto = false;
};

ProgressListener showProgressOf(const std::string& name) {
    return [bar = std::make_shared<ProgressBar>(name)](double share, int64_t frames) { bar->update(share, frames); };
}

Options publishingOptions(BuildRequest& request) {
    BuildOptions& options = request.options;
    const auto takeParts = [&](const std::string& text) {
        for (const std::string_view name : split(text, ',')) {
            options.parts.insert(static_cast<Part>(readChoice(std::string(trim(name)), partNames())));
        }
    };
    const auto takeUrl = [&](const std::string& text) {
        if (!text.starts_with("https://") && !text.starts_with("http://"))
            failUsage("takes an https:// or http:// address");
        options.siteUrl = text;
    };
    return {
        pathOption("FILE", "", "A shader, a scene, or a folder of episodes", request.source, Option::Count::Required),
        pathOption("-o,--output", "DIR", "The folder to build into", request.output, Option::Count::Required),
        {"--only", "PART,...", "Builds only these parts: " + join(partNames(), ", "), takeParts, Option::Count::Any},
        {"--fades", "MODE", "Whether videos end by fading out: on or off (default: @fades, or on)",
         [&](const std::string& text) { options.fades = readChoice(text, {"on", "off"}) == 0; }},
        {"--title", "TEXT", "The title of the site's index and feed, when FILE is a folder",
         [&](const std::string& text) { options.siteTitle = text; }},
        {"--url", "ADDRESS", "The address at which DIR will be served, for the feed and link previews", takeUrl}};
}

}  // namespace

Subcommand buildCommand() {
    const auto request = std::make_shared<BuildRequest>();
    BuildOptions& options = request->options;
    return {
        "build",
        "Make everything needed to publish an episode: videos, thumbnails and a live page",
        {{"Options", publishingOptions(*request)},
         without(clipOptions(options.exporting, request->isDurationAuto), {"--time"}),
         shaderOptions(options.artwork),
         timelineOptions(options.artwork),
         without(sceneOptions(options.artwork.scene), {"--turntable"}),
         without(qualityOptions(options.exporting), {"--loop"}),
         without(encodingOptions(options.exporting), {"--depth", "--quality", "--alpha", "--layers"}),
         deviceOptions(options.device, options.artwork.kernel),
         {"Job", jobOptions(request->job)}},
        {"kiln build week.metal -o site", "kiln build week.metal -o draft --size 640x360 --fps 15 --duration 5",
         "kiln build week.metal -o site --only page,short", "kiln build episodes -o site --title \"Weekly shaders\""},
        [request] {
            if (request->isDurationAuto)
                takeDurationFromInputs(request->source, request->options.artwork, request->options.exporting);
            request->options.chunkSize = request->job.chunkSize;
            request->options.slurm = slurmOptionsFor(request->job, request->options.device);
            runWithFallback(request->options.device, printDiagnostic, [&](const DeviceChoice& choice) {
                BuildOptions onDevice = request->options;
                onDevice.device = choice;
                buildPublication(request->source, request->output, onDevice, {printDiagnostic, showProgressOf});
            });
            return 0;
        },
    };
}

}  // namespace kiln
