#include <algorithm>

#include "artwork/apply.h"
#include "cli/common_options.h"
#include "cli/terminal.h"
#include "cli/values.h"
#include "core/text.h"

namespace kiln {
namespace {

struct ApplyRequest {
    std::filesystem::path shader;
    std::vector<std::filesystem::path> inputs;
    std::string format;
    ArtworkOptions artwork = {.isFilter = true};
    ApplyOptions options;
    DeviceChoice device;
    // The input's length is the default here.
    bool isDurationAuto = true;
};

Option& optionNamed(OptionGroup& group, std::string_view name) {
    return *std::ranges::find(group.options, name, &Option::names);
}

void noteWhenGiven(Option& option, bool& isGiven) {
    option.take = [take = option.take, &isGiven](const std::string& text) {
        take(text);
        isGiven = true;
    };
}

OptionGroup applyClipOptions(ApplyRequest& request) {
    OptionGroup group = clipOptions(request.options.exporting, request.isDurationAuto);
    optionNamed(group, "--size").help = "The size in pixels (default: the input's)";
    optionNamed(group, "--duration").help = "The length of a clip (default: the input's; for a photo, @length or 10)";
    optionNamed(group, "--fps").help = "Frames per second (default: the input's; from pictures, 60, or 50 for a GIF)";
    noteWhenGiven(optionNamed(group, "--size"), request.options.isSizeGiven);
    return group;
}

OptionGroup applyEncodingOptions(ApplyRequest& request) {
    OptionGroup group = without(encodingOptions(request.options.exporting), {"--layers"});
    noteWhenGiven(optionNamed(group, "--depth"), request.options.isDepthGiven);
    return group;
}

Options applyFileOptions(ApplyRequest& request) {
    const auto takeFormat = [&](const std::string& text) {
        const std::vector<std::string> formats = {"png", "jpg",  "webp", "exr",  "mp4", "mov",
                                                  "mkv", "webm", "gif",  "apng", "y4m"};
        request.format = "." + formats.at(readChoice(lowerCase(text.substr(text.starts_with('.') ? 1 : 0)), formats));
    };
    return {pathOption("SHADER", "", "A shader that reads a picture", request.shader, Option::Count::Required),
            {"INPUT", "", "Photos, videos, folders of them, or numbered frames such as f/%05d.png",
             [&](const std::string& text) { request.inputs.emplace_back(text); }, Option::Count::OneOrMore},
            pathOption("-o,--output", "OUT", "A folder, or a file of any type that kiln render makes",
                       request.options.exporting.output, Option::Count::Required),
            {"--format", "EXTENSION",
             "The file type to write into a folder, such as jpg (default: each input's, else png or mp4)", takeFormat}};
}

int applyShader(ApplyRequest request) {
    const std::filesystem::path& output = request.options.exporting.output;
    refuseVideoOnTerminal(output);
    if (isStillPath(output)) request.artwork.load.sound = SoundPrecision::None;
    const Artwork filter(request.shader, request.artwork, printDiagnostic);
    const std::vector<ApplyTask> tasks = planApply(request.inputs, output, request.format, filter, printDiagnostic);
    size_t failures = 0;
    runWithFallback(request.device, printDiagnostic, [&](const DeviceChoice& choice) {
        const std::unique_ptr<Device> device = openDevice(choice);
        ProgressBar bar;
        failures = applyFilter(*device, filter, tasks, request.options,
                               {printDiagnostic, std::bind_front(&ProgressBar::update, &bar)});
    });
    if (failures > 0) fail("{} of {} inputs failed; the rest are in '{}'", failures, tasks.size(), output.string());
    return 0;
}

}  // namespace

Subcommand applyCommand() {
    const auto request = std::make_shared<ApplyRequest>();
    return {
        "apply",
        "Run a shader as a filter on photos or videos, keeping their size, rate, length and sound",
        {{"Options", applyFileOptions(*request)},
         applyClipOptions(*request),
         shaderOptions(request->artwork),
         timelineOptions(request->artwork),
         qualityOptions(request->options.exporting),
         applyEncodingOptions(*request),
         deviceOptions(request->device, request->artwork.kernel)},
        {"kiln apply grain.frag holiday.mov -o holiday-grain.mp4",
         "kiln apply grain.frag photos/*.heic -o graded --format jpg",
         "kiln apply effects.metal --entry ripple frames/%04d.png --fps 24 -o ripple.webm"},
        [request] { return applyShader(*request); },
    };
}

}  // namespace kiln
