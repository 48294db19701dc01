#include "cli/examining.h"

#include "cli/terminal.h"
#include "cli/values.h"
#include "core/text.h"
#include "debug/false_color.h"

namespace kiln {
namespace {

debug::Position readPosition(const std::string& text, size_t least, size_t most, const char* form) {
    const std::vector<std::string_view> parts = split(text, ',');
    if (parts.size() < least || parts.size() > most) failUsage("takes {}", form);
    debug::Position position = {};
    for (size_t i = 0; i < parts.size(); ++i) position.at(i) = readInteger(std::string(trim(parts[i])), 0, INT32_MAX);
    return position;
}

}  // namespace

Options traceOptions(debug::TraceChoice& traced) {
    return {{"--pixel", "X,Y", "Traces this pixel, counted from the top left",
             [&](const std::string& text) { traced.pixel = readPosition(text, 2, 2, "X,Y"); }},
            {"--thread", "X[,Y[,Z]]", "Traces this thread of a kernel",
             [&](const std::string& text) { traced.thread = readPosition(text, 1, 3, "X, X,Y or X,Y,Z"); }},
            {"--sound-sample", "N", "Traces this sample of the sound, counted from time 0",
             [&](const std::string& text) { traced.sample = readInteger(text, 0, INT32_MAX); }},
            {"--face", "N", "The face of a cube-map pass: 0 to 5, for +X, -X, +Y, -Y, +Z and -Z (default: 0)",
             [&](const std::string& text) { traced.face = static_cast<int>(readInteger(text, 0, 5)); }}};
}

std::vector<OptionGroup> examineOptions(ExamineRequest& request, const Options& own) {
    Options options = {pathOption("FILE", "", "A shader", request.file, Option::Count::Required)};
    options.insert(options.end(), own.begin(), own.end());
    options.push_back({"--pass", "NAME", "Examines only this pass: the name of a buffer or a kernel, or sound",
                       [&](const std::string& text) { request.pass = text; }});
    options.push_back({"--json", "", "Prints the results as JSON", [&](const std::string&) { request.asJson = true; }});
    return {{"Options", options},
            clipOptions(request.clip, request.isDurationAuto),
            shaderOptions(request.artwork),
            timelineOptions(request.artwork),
            deviceOptions(request.device, request.artwork.kernel)};
}

std::unique_ptr<Device> examine(ExamineRequest request, const Reporter& report,
                                const std::function<void(debug::Playback&)>& work) {
    if (request.isDurationAuto) takeDurationFromInputs(request.file, request.artwork, request.clip);
    if (!request.output.empty() && !isStillPath(request.output))
        failUsage("-o takes a .png, .jpg, .webp or .exr, not '{}'", request.output.string());
    std::unique_ptr<Device> device;
    runWithFallback(request.device, report, [&](const DeviceChoice& choice) {
        device = openDevice(choice);
        ArtworkOptions options = request.artwork;
        // As a render on this device would.
        if (!device->info().hasDoubles) options.load.sound = SoundPrecision::Single;
        const Artwork artwork(request.file, options, report);
        if (!request.output.empty()) checkIsNoSource(request.output, artwork);
        debug::Playback playback(*device, artwork, request.clip);
        work(playback);
    });
    return device;
}

void writeField(const debug::ValueField& field, const std::string& title, const std::filesystem::path& output) {
    const debug::ColorScale scale = debug::scaleFor(field);
    const std::unique_ptr<FrameSink> sink = openStill(output, field.size, {});
    if (holdsLight(sink->format())) {
        std::vector<Color> numbers = field.values;
        for (size_t i = 0; i < numbers.size(); ++i) {
            if (field.components == 1) numbers[i][1] = numbers[i][2] = numbers[i][0];
            if (field.components < 4) numbers[i][3] = 1;
            if (!field.hasValue[i]) numbers[i] = {};
        }
        sink->write(std::as_bytes(std::span(numbers)));
    } else {
        Picture picture = debug::falseColorOf(field, scale);
        debug::drawLegend(picture, scale, title);
        sink->write(picture.texels);
    }
    sink->finish();
    if (std::ranges::count(field.hasValue, true) > 0)
        printDiagnostic({Severity::Note, fmt::format("{}: {}", title, scale.describe())});
}

}  // namespace kiln
