#include "studio/live/live_session.h"

#include <algorithm>
#include <cmath>

#include "program/chain.h"
#include "render/source_values.h"
#include "scene/animation/animation.h"

namespace kiln {
namespace {

// An editor that saves by removing or emptying the file breaks it for a moment, which is not worth showing.
constexpr double errorDelay = 0.15;
// A device that is lost again this soon is not reopened until the next save.
constexpr double deviceCalmSeconds = 5;
constexpr double longestLead = 0.25;
// With no GPU, drawing the old version takes the cores from compiling the new, so after a save it rests this long.
constexpr double longestRest = 0.25;

bool followsProgress(Program program, const std::vector<Parameter>& parameters) {
    program.parameters = parameters;
    return follows(program, Signal::Progress);
}

bool isSamePicture(const PreviewRequest& a, const PreviewRequest& b) {
    const auto parts = [](const PreviewRequest& of) {
        const Moment& at = of.moment;
        const Pointer pointer = at.pointer.value_or(Pointer{});
        return std::tuple(of.subject, of.isMoving, of.inspection, of.seekCount, of.revision, of.resets, at.size,
                          at.pixelsPerPoint, at.time, at.progress, at.keys, pointer.position, pointer.isDown,
                          pointer.wasJustPressed);
    };
    return parts(a) == parts(b);
}

}  // namespace

LiveSession::LiveSession(LiveOptions options, Reloader::Devices devices, const std::function<void()>& wake,
                         Reporter report)
    : transport{.time = options.exporting.time.value_or(0),
                .isPlaying = !options.startsPaused,
                .rate = options.exporting.rate.value_or(FrameRate{})},
      options_(std::move(options)),
      report_(std::move(report)),
      analyst_(wake),
      reloader_(std::move(devices), wake),
      preview_(wake) {
    if (hasMicrophone()) microphone_.emplace(options_.artwork.listening);
    reload();
}

void LiveSession::open(const std::filesystem::path& file, bool isSameEpisode) {
    options_.file = file;
    if (!isSameEpisode) {
        isNewEpisode_ = true;
        options_.exporting.duration.reset();
        ArtworkOptions& artwork = options_.artwork;
        artwork.load.entry = artwork.load.effect = artwork.load.dialect = "";
        artwork.settings = artwork.inputs = artwork.reads = artwork.texts = {};
        transport.range.reset();
        artwork.load.then.clear();
        transport.seek(0);
    }
    reload();
}

void LiveSession::chooseEntry(const std::string& entry) {
    options_.artwork.load.entry = entry;
    options_.artwork.inputs = options_.artwork.reads = options_.artwork.texts = {};
    isNewEpisode_ = true;
    reload();
}

void LiveSession::setInput(const std::string& name, const std::string& path) {
    auto& inputs = options_.artwork.inputs;
    std::erase_if(inputs, [&](const auto& input) { return input.first == name; });
    if (!path.empty()) inputs.emplace_back(name, path);
    reload();
}

void LiveSession::reset() {
    ++resets_;
    transport.seek(0);
}

ArtworkOptions LiveSession::artworkOptions() const {
    ArtworkOptions options = options_.artwork;
    if (!isNewEpisode_) options.settings = adjustments.settings();
    if (adjustments.taps() != adjustments.defaults().taps) options.taps = adjustments.taps();
    if (std::exchange(options.hasMicrophone, false)) options.audio = lastTake_;
    return options;
}

void LiveSession::reload() {
    const Moment moment =
        requested_ ? requested_->moment : Moment{.size = options_.exporting.size, .time = transport.time};
    ArtworkOptions options = options_.artwork;
    options.settings = artworkOptions().settings;
    options.scene.pruning.isEditable = true;
    options.scene.refinedSamples = options_.exporting.samples.value_or(refinedSamples);
    reloader_.request({options_.file, std::move(options), moment, transport.length});
}

double LiveSession::nextDeadline() const {
    return lateErrors_.empty() ? INFINITY : errorsDue_;
}

std::optional<PreviewResult> LiveSession::update(double now) {
    runClock(now - std::exchange(now_, now));
    automation.followClock();
    saveTakeIfOver();
    if (std::optional<MusicAnalyst::Result> analysed = analyst_.take()) acceptMusic(std::move(*analysed));
    if (reloader_.takeChange()) {
        errorsDue_ = now_ + errorDelay;
        if (shown_.subject && !shown_.subject->isOnGpu()) restsUntil_ = now_ + longestRest;
        reload();
    }
    if (std::optional<Reloaded> loaded = reloader_.take()) accept(std::move(*loaded));
    if (const std::optional<Failure> failure = player_.takeFailure()) noteFailure(*failure, 0);
    std::optional<PreviewResult> result = preview_.take();
    if (result && result->failure) noteFailure(std::exchange(result, std::nullopt)->failure, 0);
    if (!lateErrors_.empty() && now_ >= errorsDue_) {
        errors_ = std::exchange(lateErrors_, {});
        std::ranges::for_each(errors_, report_);
    }
    if (result) feedbackTime_ = result->isBehind ? std::optional(result->moment.time) : std::nullopt;
    return result;
}

void LiveSession::runClock(double seconds) {
    if (!shown_.subject) return;
    if (feedbackTime_ && transport.time > *feedbackTime_ + longestLead) return;
    transport.run(seconds);
    // A sound card's clock is not the computer's, and the picture can follow it where a sound could only jump.
    SoundPlayer::State sound = player_.state();
    if (!transport.isPlaying || !sound.heard || !sound.heard->isPlaying ||
        sound.heard->seekCount != transport.seekCount)
        return;
    const double heard = sound.heard->time + (now_ - sound.heardAt) * transport.speed;
    const double gap =
        transport.loops ? std::remainder(heard - transport.time, transport.loop().length()) : heard - transport.time;
    // A seek would end a recording.
    if (std::abs(gap) > longestLead * transport.speed && !automation.isRecording())
        return transport.seek(transport.time);
    const double played = seconds * transport.speed;
    transport.time = transport.wrapped(transport.time + std::clamp(gap * 0.1, -played / 2, played / 2));
}

void LiveSession::accept(Reloaded loaded) {
    if (loaded.file != options_.file) return;
    restsUntil_ = 0;
    if (!loaded.notice.empty()) notice_ = loaded.notice;
    const Failure failure = loaded.failure;
    const bool isVoiced = loaded.isComplete && loaded.subject;
    stages_ = loaded.stages;
    if (isVoiced || !loaded.entries.empty()) entries_ = loaded.entries;
    if (isVoiced) std::tie(voice_, audible_) = std::tie(loaded.voice, loaded.audible);
    const std::vector<Diagnostic> lateWarnings = loaded.lateWarnings;
    if (loaded.subject && loaded.subject != shown_.subject) showVersion(std::move(loaded));
    for (const Diagnostic& diagnostic : lateWarnings) {
        if (reportedLate_.insert(diagnostic.message).second) report_(diagnostic);
        shown_.warnings.push_back(diagnostic);
    }
    if (isVoiced && audible_) voiceParameters_ = audible_->program().parameters;
    playedRevision_.reset();
    analysisAsked_.reset();
    if (failure) noteFailure(failure, errorDelay);
}

void LiveSession::showVersion(Reloaded loaded) {
    const Program& program = loaded.artwork->program();
    errors_.clear();
    lateErrors_.clear();
    options_.artwork.load.entry = loaded.artwork->options().load.entry;
    if (isNewEpisode_) adjustments = {};
    if (loaded.file != shown_.file) analysed_ = {};
    adjustments.rebase({program.parameters, program.cues.taps}, loaded.file == shown_.file);
    for (const auto& setting : std::exchange(options_.artwork.settings, {})) {
        const Failure failure = attempt(
            [&] { adjustments.setFromText(resolveParameterName(program, setting.first, report_), setting.second); });
        for (const Diagnostic& error : failure.diagnostics)
            loaded.warnings.push_back(warning("--set: {}", error.message));
    }
    // What the command line set is not a step to undo.
    if (isNewEpisode_) adjustments.forgetSteps();
    const std::optional<double> length = loaded.length;
    if (std::exchange(isNewEpisode_, false)) {
        transport.length = options_.exporting.duration.value_or(length.value_or(Transport().length));
        transport.loops = options_.exporting.duration || length || followsProgress(program, adjustments.parameters());
        // The clock ran on for the last file while this one loaded.
        transport.seek(shown_.subject && loaded.file != shown_.file ? 0 : transport.time);
    } else if (length && length != shown_.length) {
        transport.length = *length;
    }
    for (const Diagnostic& diagnostic : loaded.warnings) {
        if (std::ranges::find(shown_.warnings, diagnostic.message, &Diagnostic::message) == shown_.warnings.end()) {
            report_(diagnostic);
        }
    }
    shown_ = std::move(loaded);
}

void LiveSession::noteFailure(const Failure& failure, double delay) {
    if (failure.isDeviceLost) {
        reloader_.forgetDevice();
        if (now_ - std::exchange(deviceLostAt_, now_) > deviceCalmSeconds) {
            notice_ = failure.diagnostics.front().message + "; it has been opened again";
            report_(warning("{}", *notice_));
            return reload();
        }
    }
    const auto isSame = [](const Diagnostic& a, const Diagnostic& b) { return format(a) == format(b); };
    if (std::ranges::equal(failure.diagnostics, errors_, isSame)) return;
    lateErrors_ = failure.diagnostics;
    errorsDue_ = now_ + delay;
}

// As in an export, --mouse holds the pointer down until the user presses it.
std::optional<Pointer> LiveSession::pointerFor(const Viewing& viewing) const {
    const ExportOptions& wanted = options_.exporting;
    if (!wanted.mouse || viewing.wasPressed()) return viewing.pointer;
    const auto [x, y] = pixelsFromProgram(*wanted.mouse, program()->stages.front().coordinates,
                                          {.size = wanted.size, .pixelsPerPoint = wanted.pixelsPerPoint});
    const std::array place = {x * viewing.size.width / wanted.size.width, y * viewing.size.height / wanted.size.height};
    return Pointer{place, place, place, true};
}

Moment LiveSession::momentFor(const Viewing& viewing) const {
    return {.size = viewing.size,
            .pixelsPerPoint = viewing.pixelsPerPoint,
            .time = transport.time,
            .frame = transport.frame(),
            .frameSeconds = transport.rate.secondsAt(1),
            .progress = viewing.progress.value_or(transport.progress()),
            .pointer = pointerFor(viewing),
            .keys = viewing.keys,
            .cues = cues_};
}

void LiveSession::takeUpChanges() {
    playedRevision_ = automation.revision();
    std::vector<Parameter> played = automation.parameters();
    // The voice may still be that of the version before, and reads its own parameters.
    const auto isKnownToVoice = [&](const Expression& node) {
        return node.kind != Expression::Kind::Name || findNamed(voiceParameters_, node.name);
    };
    for (Parameter& parameter : voiceParameters_) {
        const Parameter* adjusted = findNamed(played, parameter.name);
        if (!adjusted || adjusted->type != parameter.type) continue;
        parameter.value = adjusted->value;
        const bool fits = !adjusted->animation || !findNode(*adjusted->animation, std::not_fn(isKnownToVoice));
        parameter.animation = fits ? adjusted->animation : nullptr;
    }
    followsMusic_ = !musicSourcesOf({.parameters = played, .sceneSources = program()->sceneSources}).empty();

    Cues cues{analysed_.music ? analysed_.music : program()->cues.music, automation.taps()};
    if (microphone_) cues = {microphone_->music(), std::move(cues.taps), microphone_->music()};
    const auto isSame = [](const Parameter& a, const Parameter& b) {
        return a.value == b.value && hasSameAnimation(a, b);
    };
    const auto followsTaps = [](const Parameter& parameter) { return follows(parameter, Signal::Tap); };
    const bool hasNewCues =
        cues_ &&
        ((followsMusic_ && cues.music != cues_->music) ||
         (cues.taps != cues_->taps && (follows(*program(), Signal::Tap) || std::ranges::any_of(played, followsTaps))));
    if (hasNewCues || (cues_ && !std::ranges::equal(played, played_, isSame))) ++revision_;
    cues_ = std::make_shared<Cues>(std::move(cues));
    played_ = std::move(played);
}

// A path-traced picture begins again with each request, so that must not change for what the scene does not follow.
void LiveSession::letRefine(PreviewRequest& request, const Viewing& viewing) const {
    request.quality.samples = options_.exporting.samples.value_or(refinedSamples);
    const Program played{.parameters = played_, .sceneSources = program()->sceneSources};
    Moment& moment = request.moment;
    if (!follows(played, Signal::Mouse) && !viewing.wasPressed() && !options_.exporting.mouse) moment.pointer.reset();
    if (!follows(played, Signal::Mouse) && moment.pointer) moment.pointer->position = moment.pointer->dragPosition;
    if (scene::followsSources(played) || options_.artwork.scene.turntableSeconds > 0 || !program()->titles.empty())
        return;
    moment.time = moment.progress = 0;
    moment.keys = {};
    request.seekCount = 0;
    request.isMoving = viewing.isDragging;
}

void LiveSession::show(const Viewing& viewing) {
    if (!shown_.subject) return;
    automation.followClock();
    if (playedRevision_ != automation.revision()) takeUpChanges();
    if (!viewing.isDragging) requestMusic();
    player_.cue({voice_, voiceParameters_, cues_->taps, transport, isMuted});
    if (viewing.isHidden || (transport.isPlaying && now_ < restsUntil_)) return;

    const bool keepsSize = dependsOnSize(*program());
    PreviewRequest request{.subject = shown_.subject,
                           .moment = keepsSize ? resized(momentFor(viewing), viewing.exportSize) : momentFor(viewing),
                           .keepsSize = keepsSize,
                           .rate = transport.rate,
                           .isMoving = transport.isPlaying || viewing.isDragging,
                           .quality = {options_.exporting.samples.value_or(1)},
                           .inspection = viewing.inspection,
                           .seekCount = transport.seekCount,
                           .revision = revision_,
                           .resets = resets_};
    if (program()->kind == scene::tracedSceneKind && program()->passes.empty()) letRefine(request, viewing);
    if (requested_ && isSamePicture(request, *requested_)) return;
    requested_ = request;
    request.prepare = [parameters = played_](FrameSource& frames, bool) { frames.setParameters(parameters); };
    preview_.request(std::move(request));
}

}  // namespace kiln
