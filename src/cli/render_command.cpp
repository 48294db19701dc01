#include <unistd.h>

#include "artwork/export.h"
#include "cli/common_options.h"
#include "cli/terminal.h"

namespace kiln {
namespace {

struct RenderRequest {
    std::filesystem::path file;
    ArtworkOptions artwork;
    ExportOptions exporting;
    DeviceChoice device;
};

int render(RenderRequest request) {
    if (request.exporting.output == "-" && isatty(STDOUT_FILENO) != 0) {
        failUsage("-o - streams Y4M video; pipe it into a player or an encoder");
    }
    if (!wantsSound(request.exporting.output)) request.artwork.load.sound = SoundPrecision::None;
    double& turntable = request.artwork.scene.turntableSeconds;
    if (turntable > 0) turntable = request.exporting.duration.value_or(turntable);
    const Artwork artwork(request.file, request.artwork, printDiagnostic);
    if (turntable > 0 && !artwork.scene())
        failUsage("--turntable applies to a scene, and '{}' is a shader", request.file.string());
    const ExportPlan plan = planExport(request.exporting, artwork.program(), printDiagnostic);
    const std::unique_ptr<Device> device = openDevice(request.device);
    ProgressBar bar;
    runExport(*device, artwork, plan, {printDiagnostic, std::bind_front(&ProgressBar::update, &bar)});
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
                      ".png .jpg .exr .mp4 .mov .mkv .webm .gif .y4m .wav, f/%05d.png, or - for Y4M",
                      request->exporting.output, Option::Count::Required)}},
         clipOptions(request->exporting),
         shaderOptions(request->artwork),
         sceneOptions(request->artwork.scene),
         qualityOptions(request->exporting),
         encodingOptions(request->exporting),
         deviceOptions(request->device, request->artwork.kernel)},
        {"kiln render week.metal -o week.mp4",
         "kiln render week.metal -o poster.png --size 7680x4320 --time 12 --samples 16 --set speed=0.8",
         "kiln render effects.metal --entry ripple --input layer=photo.jpg -o ripple.gif --size 480x270",
         "kiln render fade.glsl --input from=a.png --input to=b.png --duration 2 -o fade.webm"},
        [request] { return render(*request); },
    };
}

}  // namespace kiln
