#include "cli/common_options.h"

#include "artwork/screens.h"
#include "cli/terminal.h"
#include "cli/values.h"
#include "core/text.h"
#include "dialect/stage_links.h"
#include "dialect/timeline_directives.h"
#include "program/read_options.h"

namespace kiln {

using Text = const std::string&;
using Count = Option::Count;

namespace {

void takeSize(Text text, ExportOptions& options) {
    if (const Screen* screen = findNamed(screens(), lowerCase(text))) {
        options.size = screen->pixels;
        options.pixelsPerPoint = screen->pixelsPerPoint;
    } else if (lowerCase(text).starts_with('i')) {
        failUsage("takes WIDTHxHEIGHT or a screen{}", suggestion(text, namesOf(screens())));
    } else {
        options.size = readSize(text);
    }
}

}  // namespace

Option pathOption(std::string names, std::string valueName, std::string help, std::filesystem::path& path,
                  Count count) {
    return {std::move(names), std::move(valueName), std::move(help), [&](Text text) { path = text; }, count};
}

OptionGroup without(OptionGroup group, const std::vector<std::string>& names) {
    for (const std::string& name : names)
        std::erase_if(group.options, [&](const Option& each) { return each.names == name; });
    return group;
}

OptionGroup shaderOptions(ArtworkOptions& artwork) {
    LoadOptions& load = artwork.load;
    return {"Shader",
            {
                {"--set", "NAME=VALUE",
                 "Sets a parameter to 0.5, 1,2,3 or #ff8800, or to an expression such as '1 + @bass' or 'keys(0: 1, 4: "
                 "3 ease)'",
                 [&](Text text) { artwork.settings.push_back(readAssignment(text, "NAME=VALUE")); }, Count::Any},
                {"--input", "NAME=PATH", "Gives a texture input a picture, a video, a sound or numbered frames",
                 [&](Text text) { artwork.inputs.push_back(readAssignment(text, "NAME=PATH")); }, Count::Any},
                {"--read", "NAME=OPTION,...", "Sampling options for an input: " + join(readOptionNames(), ", "),
                 [&](Text text) { artwork.reads.push_back(readAssignment(text, "NAME=OPTION,...")); }, Count::Any},
                {"--entry", "FUNCTION", "The entry point to run, if the file has several",
                 [&](Text text) {
                     if (!load.entry.empty() && load.entry != text) {
                         printDiagnostic(warning(
                             "--entry is given twice, so only '{1}' runs; to run both, use --entry {0} --then :{1}",
                             load.entry, text));
                     }
                     load.entry = text;
                 }},
                {"--then", "FILE[:ENTRY]", "Sends the picture on to another shader, as its first input",
                 [&](Text text) {
                     if (text.empty()) failUsage("takes a shader");
                     load.then.push_back(parseStageLink(text));
                 },
                 Count::Any},
                {"--effect", "KIND", "The kind of SwiftUI shader: color, layer, distortion or fill",
                 [&](Text text) { load.effect = text; }},
                {"--max-sample-offset", "X,Y",
                 "SwiftUI's maxSampleOffset, in points; samples from further away are transparent",
                 [&](Text text) {
                     const std::vector<double> reach = readNumbers(text, 2, "X,Y");
                     if (reach[0] < 0 || reach[1] < 0) failUsage("takes two distances that are not negative");
                     load.maxSampleOffset = {reach[0], reach[1]};
                 }},
                {"--half", "MODE", "The precision of Metal's half: float, or exact for 16 bits (default: float)",
                 [&](Text text) { load.isHalfExact = readChoice(text, {"float", "exact"}) == 1; }},
                {"--dialect", "NAME",
                 "The shader's language or host, instead of detecting it: " + join(dialectNames(), ", "),
                 [&](Text text) { load.dialect = dialectNames().at(readChoice(text, dialectNames())); }},
                {"-I,--include", "FOLDER", "Another folder to search for included files",
                 [&](Text text) { load.includeFolders.emplace_back(text); }, Count::Any},
                {"-D,--define", "NAME[=VALUE]", "Defines a macro", [&](Text text) { load.defines.push_back(text); },
                 Count::Any},
                pathOption("--media", "FOLDER", "The folder that holds Shadertoy's pictures, videos and sounds",
                           load.mediaFolder),
                pathOption("--audio", "FILE", "A soundtrack, in place of the shader's own sound", artwork.audio),
                {"--sound-precision", "BITS", "The precision of a Metal sound: double or single (default: double)",
                 [&](Text text) {
                     load.sound =
                         readChoice(text, {"double", "single"}) == 0 ? SoundPrecision::Double : SoundPrecision::Single;
                 }},
            }};
}

OptionGroup timelineOptions(ArtworkOptions& artwork) {
    MusicSettings& music = artwork.listening;
    return {
        "Music and titles",
        {
            {"--attack", "SECONDS", "How long levels such as @bass take to rise ahead of a hit (default: 0)",
             [&](Text text) { music.attack = readNumber(text, 0, maxEnvelopeSeconds); }},
            {"--release", "SECONDS",
             fmt::format("How long levels such as @bass take to fall (default: {})", usualRelease),
             [&](Text text) { music.release = readNumber(text, 0, maxEnvelopeSeconds); }},
            {"--tempo", "BPM", "Beats per minute, for @beat (default: detected in the soundtrack)",
             [&](Text text) { music.tempo = readNumber(text, minTempo, maxTempo); }},
            {"--first-beat", "SECONDS", "The time of beat 0 (default: detected in the soundtrack)",
             [&](Text text) { music.firstBeat = readNumber(text, -maxSeconds, maxSeconds); }},
            {"--taps", "SECONDS,...", "The times of clicks, for @tap",
             [&](Text text) {
                 artwork.taps = parseTaps(text);
                 if (!artwork.taps) failUsage("takes times in seconds, such as 1.5,4");
             }},
            pathOption("--titles", "FILE", "Subtitles to draw over the picture, from an .srt file", artwork.subtitles),
            {"--text", "NAME=TEXT", "Draws text into a texture input",
             [&](Text text) { artwork.texts.push_back(readAssignment(text, "NAME=TEXT")); }, Count::Any},
        }};
}

Option pruneOption(scene::Pruning& pruning) {
    return {"--prune", "MODE", "on, or off to evaluate every shape at every step (default: on)",
            [&](Text text) { pruning.isOn = readChoice(text, {"on", "off"}) == 0; }};
}

OptionGroup sceneOptions(scene::SceneOptions& options) {
    return {
        "Scene",
        {{"--turntable", "", "Orbits the camera once during the clip", [&](Text) { options.turntableSeconds = 10; }},
         {"--renderer", "NAME", "quick, or path for the path tracer (default: the scene's \"renderer\", or quick)",
          [&](Text text) { options.method = static_cast<scene::Method>(readChoice(text, namesOf(scene::Method()))); }},
         {"--denoise", "MODE", "The path tracer's denoiser: on or off (default: the scene's \"denoise\", or on)",
          [&](Text text) { options.denoises = readChoice(text, {"on", "off"}) == 0; }},
         pruneOption(options.pruning)}};
}

OptionGroup clipOptions(ExportOptions& options, bool& isDurationAuto) {
    return {
        "Clip",
        {
            {"--size", "WxH",
             "The size in pixels (default: 1920x1080), or a device's screen: " + join(namesOf(screens()), ", "),
             [&](Text text) { takeSize(text, options); }},
            {"--time", "SECONDS", "The time of a still (default: @still, or 0), or the start of a clip (default: 0)",
             [&](Text text) { options.time = readNumber(text, -maxTime, maxTime); }},
            {"--duration", "SECONDS",
             "The length of a clip, or auto to match its longest input (default: @length, or 10)",
             [&](Text text) {
                 isDurationAuto = text == "auto";
                 options.duration = isDurationAuto ? std::nullopt : std::optional(readPositive(text, maxSeconds));
             }},
            {"--fps", "RATE", "Frames per second, such as 30 or 30000/1001 (default: 60, or 50 for a GIF)",
             [&](Text text) { options.rate = readFrameRate(text); }},
            {"--progress", "FRACTION",
             "The value of @progress in a still, from 0 to 1 (default: time / duration, or 0.5)",
             [&](Text text) { options.progress = readNumber(text, 0, 1); }},
            {"--scale", "PIXELS", "Pixels per SwiftUI point (default: 1)",
             [&](Text text) { options.pixelsPerPoint = readNumber(text, 0.01, 1000); }},
            {"--mouse", "X,Y", "Holds the mouse button down at this position, in the shader's coordinates",
             [&](Text text) {
                 const std::vector<double> place = readNumbers(text, 2, "X,Y");
                 options.mouse = {place[0], place[1]};
             }},
        }};
}

void takeDurationFromInputs(const std::filesystem::path& file, const ArtworkOptions& artwork, ExportOptions& options) {
    if (is_directory(file)) failUsage("--duration auto applies to one file, and '{}' is a folder", file.string());
    options.duration =
        lengthFrom(options.time, lengthOfInputs(Artwork(file, artwork, ignoreDiagnostic), frameRateOf(options)));
}

OptionGroup qualityOptions(ExportOptions& options) {
    return {"Quality",
            {
                {"--samples", "N",
                 "Samples per pixel (default: 1; 4 in a scene's still; 16 with --shutter; 64 if path-traced)",
                 [&](Text text) { options.samples = readInteger(text, 1, maxSamples); }},
                {"--shutter", "DEGREES", "The shutter angle for motion blur; 180 is half a frame",
                 [&](Text text) { options.shutterDegrees = readNumber(text, 0, 720); }},
                {"--loop", "SECONDS", "Cross-fades the clip's ends for this long, so that it loops seamlessly",
                 [&](Text text) { options.loopSeconds = readNumber(text, 0, maxSeconds); }},
                {"--dither", "", "Hides banding under faint noise", [&](Text) { options.dither = true; }},
            }};
}

OptionGroup encodingOptions(ExportOptions& options) {
    return {
        "Encoding",
        {
            {"--codec", "NAME", "The video codec: h264, h265, vp9, av1, prores, ffv1, or any ffmpeg encoder",
             [&](Text text) { options.encoding.codec = text; }},
            {"--crf", "N", "Video quality; lower is better (default: 17 for H.264)",
             [&](Text text) { options.encoding.crf = readNumber(text, 0, 63); }},
            {"--preset", "NAME", "The encoder's speed preset (default: veryfast for H.264)",
             [&](Text text) { options.encoding.preset = text; }},
            {"--depth", "BITS", "Bits per channel: 8, 10 for H.265, AV1 and VP9, or 16 for PNG (default: 8)",
             [&](Text text) {
                 options.encoding.bitDepth = std::array{8, 10, 16}.at(readChoice(text, {"8", "10", "16"}));
             }},
            {"--quality", "N", "JPEG or WebP quality, from 1 to 100; a WebP at 100 is lossless (default: 95)",
             [&](Text text) { options.encoding.quality = static_cast<int>(readInteger(text, 1, 100)); }},
            {"--alpha", "", "Keeps transparency in a GIF or a WebM", [&](Text) { options.encoding.wantsAlpha = true; }},
            {"--layers", "", "Adds albedo, normals and depth to an EXR of a path-traced scene",
             [&](Text) { options.encoding.hasLayers = true; }},
            {"--encoders", "N", "How many video encoders run at once (default: enough to use every core)",
             [&](Text text) { options.encoding.encoders = static_cast<int>(readInteger(text, 1, 64)); }},
        }};
}

Options deviceChoiceOptions(DeviceChoice& device) {
    return {{"--device", "ID", "The device to run on: auto, cpu, vulkan or vulkan:N (default: auto)",
             [&](Text text) { device.id = text; }},
            {"--threads", "N", "The most threads that the CPU engine may use (default: one per core)",
             [&](Text text) { device.threads = static_cast<int>(readInteger(text, 1, 1024)); }}};
}

OptionGroup deviceOptions(DeviceChoice& device, KernelOptions& kernel) {
    Options options = deviceChoiceOptions(device);
    options.push_back(
        {"--math", "MODE", "Arithmetic: strict, fast, or portable for equal results on all devices (default: strict)",
         [&](Text text) { kernel.math = static_cast<Math>(readChoice(text, {"fast", "strict", "portable"})); }});
    options.push_back({"--max-steps", "N",
                       fmt::format("The most loop iterations that one pixel may run (default: {})", defaultMaxSteps),
                       [&](Text text) { kernel.maxSteps = readInteger(text, 1, maxMaxSteps); }});
    return {"Device", options};
}

}  // namespace kiln
