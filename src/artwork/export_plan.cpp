#include "artwork/export_plan.h"

#include <algorithm>
#include <cmath>

#include "core/output_file.h"
#include "core/source_file.h"
#include "media/numbered_path.h"
#include "media/sound_source.h"
#include "render/source_values.h"
#include "scene/scene.h"

namespace kiln {
namespace {

constexpr int samplesForMotionBlur = 16;
constexpr int samplesForSceneStill = 4;
constexpr int64_t maxNumberedFrames = 1'000'000;
// A GIF counts hundredths of a second, and players slow down frames shorter than two.
constexpr FrameRate fastestGif = {50, 1};

Moment firstMoment(const ExportOptions& options, const Program& program) {
    Moment moment{.size = options.size, .pixelsPerPoint = options.pixelsPerPoint, .time = options.time.value_or(0)};
    if (options.mouse) {
        const std::array<double, 2> place =
            pixelsFromProgram(*options.mouse, program.stages.front().coordinates, moment);
        moment.pointer = Pointer{place, place, place, true};
    }
    return moment;
}

void timeStill(const ExportOptions& options, const Episode& episode, ExportPlan& plan) {
    Moment& moment = plan.clip.first;
    moment.time = options.time.value_or(episode.still.value_or(0));
    // With no moment asked for, a transition is shown half way.
    const bool isTimed = options.time || options.duration || episode.still;
    moment.progress = options.progress.value_or(isTimed ? std::clamp(moment.time / plan.seconds, 0.0, 1.0) : 0.5);
    if (options.loopSeconds > 0) failUsage("--loop applies to a clip, and '{}' is a still", plan.output.string());
}

void timeClip(const ExportOptions& options, ExportPlan& plan) {
    if (options.progress) failUsage("--progress applies to a still; in a clip it runs from 0 to 1");
    Clip& clip = plan.clip;
    clip.frameCount = std::llround(plan.seconds * clip.rate.perSecond());
    if (plan.kind == OutputKind::Sound) {
        clip.frameCount = std::max<int64_t>(clip.frameCount, 1);
        if (plan.seconds * defaultSampleRate < 1) failUsage("{} seconds is less than one sample", plan.seconds);
    } else if (clip.frameCount < 1) {
        failUsage("{} seconds at {:g} frames a second is less than one frame", plan.seconds, clip.rate.perSecond());
    }
    if (plan.kind == OutputKind::NumberedStills && clip.frameCount > maxNumberedFrames) {
        failUsage("{} numbered frames are more than the limit of {}", clip.frameCount, maxNumberedFrames);
    }
    if (options.loopSeconds > plan.seconds) {
        failUsage("--loop {} is longer than the clip, which lasts {} s", options.loopSeconds, plan.seconds);
    }
    clip.loopSeconds = options.loopSeconds;
}

void checkFormatOptions(const ExportPlan& plan) {
    const Encoding& encoding = plan.encoding;
    if (plan.kind != OutputKind::Video && (!encoding.codec.empty() || encoding.crf || !encoding.preset.empty())) {
        failUsage("--codec, --crf and --preset apply to a video, and '{}' is not one", plan.output.string());
    }
    // Stills are opened before they are rendered.
    if (plan.kind == OutputKind::Still || plan.kind == OutputKind::NumberedStills) {
        return checkStill(plan.output, plan.clip.first.size, encoding);
    }
    if (plan.kind == OutputKind::Video) {
        checkVideo(plan.output, plan.clip.first.size, encoding);
    } else if (encoding.bitDepth != 8 || encoding.wantsAlpha) {
        failUsage("--depth and --alpha apply to pictures, and '{}' is a sound", plan.output.string());
    }
    // Opening the file is the one sure test that it can be written.
    std::error_code ignored;
    if (!std::filesystem::is_fifo(plan.output, ignored)) OutputFile{plan.output};
}

OutputKind kindOf(const ExportOptions& options) {
    const OutputKind named = outputKindOf(options.output);
    const std::string extension = extensionOf(options.output);
    const bool canBeEither = named != OutputKind::NumberedStills && (extension == ".png" || extension == ".webp");
    if (!canBeEither || !options.isAnimated) return named;
    return *options.isAnimated ? OutputKind::Video : OutputKind::Still;
}

// Whatever reads the frames by their pattern would run on into these.
void warnOfOlderFrames(const ExportPlan& plan, const Reporter& report) {
    const std::filesystem::path next = numberedPath(plan.output, plan.clip.frameCount);
    std::error_code ignored;
    if (exists(next, ignored)) report(warning("frames of a longer clip remain, from '{}' on", next.string()));
}

}  // namespace

OutputKind outputKindOf(const std::filesystem::path& path) {
    if (isStillPath(path) && hasNumberField(path)) return OutputKind::NumberedStills;
    if (isVideoPath(path)) return OutputKind::Video;
    if (isStillPath(path)) return OutputKind::Still;
    if (extensionOf(path) == ".wav") return OutputKind::Sound;
    failUsage(
        "cannot tell the format of '{}': end it in .png, .jpg, .exr, .mp4, .mov, .mkv, .webm, .gif, .webp, .apng, "
        ".y4m or .wav",
        path.string());
}

bool wantsSound(const std::filesystem::path& path) {
    return outputKindOf(path) == OutputKind::Sound || canHoldSound(path);
}

FrameRate frameRateOf(const ExportOptions& options) {
    return options.rate.value_or(extensionOf(options.output) == ".gif" ? fastestGif : FrameRate{});
}

double lengthFrom(std::optional<double> time, double seconds) {
    if (time >= seconds) failUsage("--time {} is past the end of the input, which lasts {:.3f} s", *time, seconds);
    return std::min(seconds - time.value_or(0), maxSeconds);
}

Clip clipOf(ExportOptions options, const Program& program) {
    options.output.clear();
    ExportPlan plan{.kind = OutputKind::Video,
                    .clip = {firstMoment(options, program), frameRateOf(options)},
                    .seconds = options.duration.value_or(program.episode.length.value_or(defaultSeconds))};
    if (options.duration) {
        timeClip(options, plan);
    } else {
        timeStill(options, program.episode, plan);
    }
    return plan.clip;
}

ExportPlan planExport(const ExportOptions& options, const Program& program, const Reporter& report) {
    const bool isGif = extensionOf(options.output) == ".gif";
    const bool isSceneStill = program.kind == "scene" && outputKindOf(options.output) == OutputKind::Still;
    const bool isTraced = program.kind == scene::tracedSceneKind;
    const int usualSamples = isTraced                     ? samplesForPaths
                             : options.shutterDegrees > 0 ? samplesForMotionBlur
                             : isSceneStill               ? samplesForSceneStill
                                                          : 1;
    ExportPlan plan{
        .kind = kindOf(options),
        .output = options.output,
        .clip = {firstMoment(options, program), frameRateOf(options)},
        .seconds = options.duration.value_or(program.episode.length.value_or(defaultSeconds)),
        .quality = {options.samples.value_or(usualSamples), options.shutterDegrees, options.dither},
        .encoding = options.encoding,
    };
    plan.encoding.hasAlpha = program.alpha != Alpha::Ignored;
    if (plan.encoding.wantsAlpha && !plan.encoding.hasAlpha)
        report(warning("--alpha does nothing here: a picture of the kind '{}' is always opaque", program.kind));
    if (plan.encoding.hasLayers && (!isTraced || !program.passes.empty() || extensionOf(plan.output) != ".exr"))
        failUsage("--layers applies to an .exr of a path-traced scene, with no --then");
    if (plan.kind == OutputKind::Still) {
        timeStill(options, program.episode, plan);
    } else {
        timeClip(options, plan);
    }
    checkFormatOptions(plan);
    if (plan.kind == OutputKind::NumberedStills) warnOfOlderFrames(plan, report);
    if (isGif && plan.clip.rate.perSecond() > fastestGif.perSecond()) {
        report(warning("players slow down a GIF of more than {} frames a second", fastestGif.perSecond()));
    }
    if (options.shutterDegrees > 0 && options.samples == 1) report(warning("--shutter needs more than one sample"));
    return plan;
}

}  // namespace kiln
