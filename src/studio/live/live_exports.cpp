#include "studio/live/live_exports.h"

#include <cmath>

#include "core/encoding.h"
#include "core/text.h"
#include "dialect/stage_links.h"
#include "render/source_values.h"
#include "studio/live/write_back.h"

namespace kiln {
namespace {

// Short enough to read in a command. Upwards, so that the start of a frame stays in that frame.
double rounded(double number) {
    return std::ceil(number * 1e4 - 1e-5) / 1e4 + 0.0;
}

// Quoted for a shell.
std::string renderCommandLine(const std::filesystem::path& file, const ArtworkOptions& artwork,
                              const ExportOptions& exporting) {
    const auto pathWord = [](const std::filesystem::path& path) {
        return shellWord(path.string().starts_with('-') ? "./" + path.string() : path.string());
    };
    std::string line = fmt::format("kiln render {} -o {}", pathWord(file), pathWord(exporting.output));
    const auto add = [&]<typename Value>(std::string_view option, const Value& value, const Value& usual = {}) {
        if (value != usual) line += fmt::format(" {} {}", option, shellWord(fmt::format("{}", value)));
    };
    add("--size", fmt::format("{}x{}", exporting.size.width, exporting.size.height));
    if (exporting.time) line += fmt::format(" --time {}", *exporting.time);
    add("--duration", exporting.duration.value_or(0));
    if (exporting.rate) add("--fps", fmt::format("{}/{}", exporting.rate->numerator, exporting.rate->denominator));
    if (exporting.progress) line += fmt::format(" --progress {}", *exporting.progress);
    add("--scale", exporting.pixelsPerPoint, 1.0);
    if (exporting.mouse) add("--mouse", fmt::format("{},{}", (*exporting.mouse)[0], (*exporting.mouse)[1]));
    add("--samples", exporting.samples.value_or(0));
    add("--shutter", exporting.shutterDegrees);
    add("--loop", exporting.loopSeconds);
    if (exporting.dither) line += " --dither";

    const LoadOptions& load = artwork.load;
    add("--entry", load.entry);
    for (const StageLink& link : load.then) add("--then", format(link));
    add("--effect", load.effect);
    if (const auto& reach = load.maxSampleOffset)
        add("--max-sample-offset", fmt::format("{},{}", (*reach)[0], (*reach)[1]));
    if (load.isHalfExact) line += " --half exact";
    add("--dialect", load.dialect);
    if (artwork.scene.method) add("--renderer", nameOf(*artwork.scene.method));
    if (artwork.scene.denoises) line += *artwork.scene.denoises ? " --denoise on" : " --denoise off";
    for (const std::filesystem::path& folder : load.includeFolders) add("-I", folder.string());
    for (const std::string& macro : load.defines) add("-D", macro);
    add("--media", load.mediaFolder.string());
    add("--audio", artwork.audio.string());
    const auto& [attack, release, tempo, firstBeat] = artwork.listening;
    for (const auto& [option, number] :
         {std::pair("--attack", attack), {"--release", release}, {"--tempo", tempo}, {"--first-beat", firstBeat}}) {
        if (number) line += fmt::format(" {} {}", option, *number);
    }
    if (artwork.taps) add("--taps", formatSetting(*artwork.taps));
    add("--titles", artwork.subtitles.string());
    for (const auto& [name, text] : artwork.texts) add("--text", fmt::format("{}={}", name, text));
    if (load.sound == SoundPrecision::Single) line += " --sound-precision single";
    if (artwork.kernel.math != Math::Strict)
        line += artwork.kernel.math == Math::Fast ? " --math fast" : " --math portable";
    add("--max-steps", artwork.kernel.maxSteps, defaultMaxSteps);
    for (const auto& [name, path] : artwork.inputs) add("--input", fmt::format("{}={}", name, path));
    for (const auto& [name, list] : artwork.reads) add("--read", fmt::format("{}={}", name, list));
    for (const auto& [name, value] : artwork.settings) add("--set", fmt::format("{}={}", name, value));
    return line;
}

}  // namespace

LiveExports::LiveExports(const LiveOptions& options, DeviceChoice device, LiveSession& session,
                         const Viewport& viewport, ui::Toast& toast)
    : form(options.exporting), device_(std::move(device)), session_(session), viewport_(viewport), toast_(toast) {
    form.nameAfter(options.file);
}

void LiveExports::saveDefaults() {
    const std::filesystem::path& file = session_.file();
    if (!session_.showsFile()) fail("'{}' has not loaded, so nothing was written", file.filename().string());
    session_.record(false);
    const std::vector<std::string> written = writeDefaults(session_.adjustments, session_.program()->stages);
    if (!written.empty()) session_.adjustments.noteSaved();
    toast_.say(written.empty() ? "The file already has these values"
                               : "Wrote the defaults to " + join(written, " and "));
}

ExportOptions LiveExports::exportOptions() const {
    ExportOptions options = form.options(rounded(session_.transport.time), session_.transport.length);
    const Program* program = session_.program();
    if (const auto place = viewport_.heldPlace(options.size); place && program) {
        options.mouse = programFromPixels(*place, program->stages.front().coordinates,
                                          {.size = options.size, .pixelsPerPoint = options.pixelsPerPoint});
    }
    options.progress = form.isVideo() ? std::nullopt : viewport_.scrolled;
    if (options.progress) options.progress = rounded(*options.progress);
    return options;
}

void LiveExports::copyCommand() {
    ImGui::SetClipboardText(renderCommandLine(session_.file(), session_.artworkOptions(), exportOptions()).c_str());
    toast_.say("Copied the kiln render command");
}

void LiveExports::exportAs(bool isVideo) {
    if (isBusy()) fail("an export is already running");
    form.setVideo(isVideo);
    form.moveToFreeName();
    startExport();
}

// It reads the file again and opens a device of its own, so that it shares nothing with the preview.
void LiveExports::startExport() {
    const ExportOptions options = exportOptions();
    exporter_.start(options.output, [options, file = session_.file(), settings = session_.artworkOptions(),
                                     device = device_](const Supervisor& supervisor) {
        const Artwork artwork(file, settings, ignoreDiagnostic);
        const ExportPlan plan = planExport(options, artwork.program(), supervisor.report);
        runWithFallback(device, supervisor.report,
                        [&](const DeviceChoice& choice) { runExport(*openDevice(choice), artwork, plan, supervisor); });
    });
}

void LiveExports::draw() {
    const float half = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
    if (ImGui::Button("Write defaults", {half, 0})) toast_.sayIfFails([&] { saveDefaults(); });
    ui::tooltip("Put these values and keys into the file's @param and @animate lines (Ctrl+S)");
    ImGui::SameLine();
    if (ImGui::Button("Copy command", {half, 0})) copyCommand();
    ui::tooltip("The kiln render command for this export (Ctrl+C)");
    ImGui::Spacing();
    const Program* program = session_.program();
    form.usualSamples = program && program->kind == scene::tracedSceneKind ? samplesForPaths : 1;
    if (form.draw(session_.transport.length, exporter_)) startExport();
}

}  // namespace kiln
