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
                 "A parameter: 0.5, 1,2,3, #ff8800, or an expression such as '1 + @bass' or 'keys(0: 1, 4: 3 ease)'",
                 [&](Text text) { artwork.settings.push_back(readAssignment(text, "NAME=VALUE")); }, Count::Any},
                {"--input", "NAME=PATH", "A picture, video, sound or numbered frames for an input",
                 [&](Text text) { artwork.inputs.push_back(readAssignment(text, "NAME=PATH")); }, Count::Any},
                {"--read", "NAME=OPTION,...", "How an input is read: " + join(readOptionNames(), ", "),
                 [&](Text text) { artwork.reads.push_back(readAssignment(text, "NAME=OPTION,...")); }, Count::Any},
                {"--entry", "FUNCTION", "The entry point, where a file has several",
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
                {"--effect", "KIND", "What a SwiftUI function is: color, layer, distortion or fill",
                 [&](Text text) { load.effect = text; }},
                {"--max-sample-offset", "X,Y", "In points: a SwiftUI effect reads transparency from further away",
                 [&](Text text) {
                     const std::vector<double> reach = readNumbers(text, 2, "X,Y");
                     if (reach[0] < 0 || reach[1] < 0) failUsage("takes two distances that are not negative");
                     load.maxSampleOffset = {reach[0], reach[1]};
                 }},
                {"--half", "MODE", "float (the default), or exact to round Metal's half as 16 bits do",
                 [&](Text text) { load.isHalfExact = readChoice(text, {"float", "exact"}) == 1; }},
                {"--dialect", "NAME", "Overrides the guess: " + join(dialectNames(), ", "),
                 [&](Text text) { load.dialect = dialectNames().at(readChoice(text, dialectNames())); }},
                {"-I,--include", "FOLDER", "Where else to look for included files",
                 [&](Text text) { load.includeFolders.emplace_back(text); }, Count::Any},
                {"-D,--define", "NAME[=VALUE]", "Defines a macro", [&](Text text) { load.defines.push_back(text); },
                 Count::Any},
                pathOption("--media", "FOLDER", "Where Shadertoy's pictures, videos and sounds are", load.mediaFolder),
                pathOption("--audio", "FILE", "A soundtrack, in place of the shader's own sound", artwork.audio),
                {"--sound-precision", "BITS", "double (the default) or single",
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
            {"--attack", "SECONDS", "How long levels such as @bass take to rise ahead of a hit (0)",
             [&](Text text) { music.attack = readNumber(text, 0, maxEnvelopeSeconds); }},
            {"--release", "SECONDS", fmt::format("How long they take to fall ({})", usualRelease),
             [&](Text text) { music.release = readNumber(text, 0, maxEnvelopeSeconds); }},
            {"--tempo", "BPM", "Beats a minute, for @beat (found in the soundtrack)",
             [&](Text text) { music.tempo = readNumber(text, minTempo, maxTempo); }},
            {"--first-beat", "SECONDS", "When @beat is 0 (found in the soundtrack)",
             [&](Text text) { music.firstBeat = readNumber(text, -maxSeconds, maxSeconds); }},
            {"--taps", "SECONDS,...", "The times of clicks, for @tap",
             [&](Text text) {
                 artwork.taps = parseTaps(text);
                 if (!artwork.taps) failUsage("takes times in seconds, such as 1.5,4");
             }},
            pathOption("--titles", "FILE", "Subtitles to draw over the picture, from an .srt file", artwork.subtitles),
            {"--text", "NAME=TEXT", "Lettering for an input",
             [&](Text text) { artwork.texts.push_back(readAssignment(text, "NAME=TEXT")); }, Count::Any},
        }};
}

Option pruneOption(scene::Pruning& pruning) {
    return {"--prune", "MODE", "on (the default), or off to scan every shape at every step",
            [&](Text text) { pruning.isOn = readChoice(text, {"on", "off"}) == 0; }};
}

OptionGroup sceneOptions(scene::SceneOptions& options) {
    return {
        "Scene",
        {{"--turntable", "", "Circles the camera once over the clip", [&](Text) { options.turntableSeconds = 10; }},
         {"--renderer", "NAME", "quick or path, in place of the scene's \"renderer\" (quick)",
          [&](Text text) { options.method = static_cast<scene::Method>(readChoice(text, namesOf(scene::Method()))); }},
         {"--denoise", "MODE", "on or off, for the path tracer, in place of the scene's \"denoise\" (on)",
          [&](Text text) { options.denoises = readChoice(text, {"on", "off"}) == 0; }},
         pruneOption(options.pruning)}};
}

OptionGroup clipOptions(ExportOptions& options, bool& isDurationAuto) {
    return {
        "Clip",
        {
            {"--size", "WxH", "In pixels (1920x1080), or a screen with its scale: " + join(namesOf(screens()), ", "),
             [&](Text text) { takeSize(text, options); }},
            {"--time", "SECONDS", "A still's moment (@still, or 0) or a clip's start (0)",
             [&](Text text) { options.time = readNumber(text, -maxTime, maxTime); }},
            {"--duration", "SECONDS", "A clip's length (@length, or 10), or auto for that of its longest input",
             [&](Text text) {
                 isDurationAuto = text == "auto";
                 options.duration = isDurationAuto ? std::nullopt : std::optional(readPositive(text, maxSeconds));
             }},
            {"--fps", "RATE", "Frames a second, also as 30000/1001 (60; 50 for a GIF)",
             [&](Text text) { options.rate = readFrameRate(text); }},
            {"--progress", "SHARE", "A still's @progress, from 0 to 1 (its time over the duration, or 0.5)",
             [&](Text text) { options.progress = readNumber(text, 0, 1); }},
            {"--scale", "PIXELS", "Pixels to a SwiftUI point (1)",
             [&](Text text) { options.pixelsPerPoint = readNumber(text, 0.01, 1000); }},
            {"--mouse", "X,Y", "Where the pointer is held down, in the shader's coordinates",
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
    return {
        "Quality",
        {
            {"--samples", "N", "For each pixel (1; 4 for a still of a scene; 16 with --shutter; 64 when path-traced)",
             [&](Text text) { options.samples = readInteger(text, 1, maxSamples); }},
            {"--shutter", "DEGREES", "Motion blur; 180 is half a frame's time",
             [&](Text text) { options.shutterDegrees = readNumber(text, 0, 720); }},
            {"--loop", "SECONDS", "A cross-fade that makes the clip seamless",
             [&](Text text) { options.loopSeconds = readNumber(text, 0, maxSeconds); }},
            {"--dither", "", "Hides banding under faint noise", [&](Text) { options.dither = true; }},
        }};
}

OptionGroup encodingOptions(ExportOptions& options) {
    return {
        "Encoding",
        {
            {"--codec", "NAME", "h264, h265, vp9, av1, prores, ffv1, or an encoder of ffmpeg's",
             [&](Text text) { options.encoding.codec = text; }},
            {"--crf", "N", "Video quality; lower is better (17 for H.264)",
             [&](Text text) { options.encoding.crf = readNumber(text, 0, 63); }},
            {"--preset", "NAME", "The encoder's speed (veryfast for H.264)",
             [&](Text text) { options.encoding.preset = text; }},
            {"--depth", "BITS", "8 (the default); 10 for H.265, AV1 and VP9; 16 for PNG",
             [&](Text text) {
                 options.encoding.bitDepth = std::array{8, 10, 16}.at(readChoice(text, {"8", "10", "16"}));
             }},
            {"--quality", "N", "Of a JPEG or WebP: 1 to 100 (95); a WebP of 100 is lossless",
             [&](Text text) { options.encoding.quality = static_cast<int>(readInteger(text, 1, 100)); }},
            {"--alpha", "", "Keeps transparency in a GIF or a WebM", [&](Text) { options.encoding.wantsAlpha = true; }},
            {"--layers", "", "Adds albedo, normals and depth to an EXR of a path-traced scene",
             [&](Text) { options.encoding.hasLayers = true; }},
            {"--encoders", "N", "Video encoders to run at once (as many as fill the cores)",
             [&](Text text) { options.encoding.encoders = static_cast<int>(readInteger(text, 1, 64)); }},
        }};
}

Options deviceChoiceOptions(DeviceChoice& device) {
    return {{"--device", "ID", "auto (the default), cpu, vulkan or vulkan:N", [&](Text text) { device.id = text; }},
            {"--threads", "N", "Limits the CPU engine's threads",
             [&](Text text) { device.threads = static_cast<int>(readInteger(text, 1, 1024)); }}};
}

OptionGroup deviceOptions(DeviceChoice& device, KernelOptions& kernel) {
    Options options = deviceChoiceOptions(device);
    options.push_back({"--math", "MODE", "strict (the default), fast or portable", [&](Text text) {
                           kernel.math = static_cast<Math>(readChoice(text, {"fast", "strict", "portable"}));
                       }});
    options.push_back({"--max-steps", "N", fmt::format("Loop iterations that one pixel may take ({})", defaultMaxSteps),
                       [&](Text text) { kernel.maxSteps = readInteger(text, 1, maxMaxSteps); }});
    return {"Device", options};
}

}  // namespace kiln
