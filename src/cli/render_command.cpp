#include <cmath>

#include "artwork/export.h"
#include "cli/common_options.h"
#include "cli/job_options.h"
#include "cli/terminal.h"
#include "job/work.h"
#include "scene/scene_file.h"

namespace kiln {
namespace {

struct RenderRequest {
    std::filesystem::path file;
    ArtworkOptions artwork;
    ExportOptions exporting;
    DeviceChoice device;
    std::filesystem::path jobFolder;
    JobRequest job;
    bool isDurationAuto = false;
    bool onlyPrepares = false;
};

void renderAsJob(const RenderRequest& request) {
    const ExportOptions& exporting = request.exporting;
    if (exists(exporting.output))
        checkIsNoSource(exporting.output, Artwork(request.file, request.artwork, ignoreDiagnostic));
    const Reel reel{exporting, {{request.file, request.artwork, exporting.time, exporting.duration}}};
    const std::filesystem::path folder =
        request.jobFolder.empty() ? std::filesystem::path(exporting.output.string() + ".job") : request.jobFolder;
    const Job job = Job::start(folder, reel, request.job.chunkSize, printDiagnostic);
    if (request.onlyPrepares) return;
    ProgressBar bar;
    const Supervisor supervisor{printDiagnostic, std::bind_front(&ProgressBar::update, &bar)};
    if (const auto slurm = slurmOptionsFor(request.job, request.device)) return runOnSlurm({job}, *slurm, supervisor);
    runWithFallback(request.device, printDiagnostic,
                    [&](const DeviceChoice& choice) { finishJob(job, *openDevice(choice), supervisor); });
}

OptionGroup renderJobOptions(RenderRequest& request) {
    Options options = jobOptions(request.job);
    options.insert(
        options.begin(),
        pathOption("--job", "DIR", "Renders in chunks and keeps them in DIR, so that the render can be resumed",
                   request.jobFolder));
    options.push_back({"--prepare", "", "Sets the job up without rendering; kiln job run then renders it",
                       [&](const std::string&) { request.onlyPrepares = true; }});
    return {"Job", options};
}

void noteIfTrackDiffers(const Artwork& artwork, const ExportOptions& options, const ExportPlan& plan) {
    if (plan.kind == OutputKind::Still || options.duration || artwork.program().episode.length ||
        artwork.soundtrack().empty())
        return;
    const double seconds = soundtrackIn(artwork.soundtrack()).seconds;
    if (std::abs(seconds - plan.seconds) < 0.1) return;
    printDiagnostic({Severity::Note,
                     fmt::format("the clip lasts {} s and its soundtrack {:.1f} s; --duration auto fits the clip to it",
                                 plan.seconds, seconds)});
}

int render(RenderRequest request) {
    refuseVideoOnTerminal(request.exporting.output);
    if (!wantsSound(request.exporting.output)) request.artwork.load.sound = SoundPrecision::None;
    if (request.isDurationAuto) takeDurationFromInputs(request.file, request.artwork, request.exporting);
    double& turntable = request.artwork.scene.turntableSeconds;
    if (turntable > 0 && !scene::isScenePath(request.file))
        failUsage("--turntable applies to a scene, and '{}' is a shader", request.file.string());
    if ((request.artwork.scene.method || request.artwork.scene.denoises) && !scene::isScenePath(request.file))
        failUsage("--renderer and --denoise apply to a scene, and '{}' is a shader", request.file.string());
    if (turntable > 0) turntable = request.exporting.duration.value_or(turntable);
    if (!request.jobFolder.empty() || request.job.slurm) {
        renderAsJob(request);
        return 0;
    }
    if (request.job.chunkSize > 0 || request.onlyPrepares) failUsage("--chunk and --prepare need --job DIR");
    const Artwork artwork(request.file, request.artwork, printDiagnostic);
    const ExportPlan plan = planExport(request.exporting, artwork.program(), printDiagnostic);
    noteIfTrackDiffers(artwork, request.exporting, plan);
    runWithFallback(request.device, printDiagnostic, [&](const DeviceChoice& choice) {
        const std::unique_ptr<Device> device = openDevice(choice);
        ProgressBar bar;
        runExport(*device, artwork, plan, {printDiagnostic, std::bind_front(&ProgressBar::update, &bar)});
    });
    return 0;
}

}  // namespace

Subcommand renderCommand() {
    const auto request = std::make_shared<RenderRequest>();
    return {
        "render",
        "Make a still, a video, a sound or numbered frames",
        {{"Options",
          {pathOption("FILE", "", "A shader or a scene", request->file, Option::Count::Required),
           pathOption("-o,--output", "OUT",
                      "The file to write: .png .jpg .exr .mp4 .mov .mkv .webm .gif .webp .apng .y4m .wav, f/%05d.png, "
                      "or - for Y4M",
                      request->exporting.output, Option::Count::Required)}},
         clipOptions(request->exporting, request->isDurationAuto),
         shaderOptions(request->artwork),
         timelineOptions(request->artwork),
         sceneOptions(request->artwork.scene),
         qualityOptions(request->exporting),
         encodingOptions(request->exporting),
         deviceOptions(request->device, request->artwork.kernel),
         renderJobOptions(*request)},
        {"kiln render week.metal -o week.mp4",
         "kiln render week.metal -o poster.png --size 7680x4320 --time 12 --samples 16 --set speed=0.8",
         "kiln render effects.metal --entry ripple --input layer=photo.jpg -o ripple.gif --size 480x270",
         "kiln render fade.glsl --input from=a.png --input to=b.png --duration 2 -o fade.webm"},
        [request] { return render(*request); },
    };
}

}  // namespace kiln
