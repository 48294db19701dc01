#include "studio/preview.h"

#include <algorithm>
#include <cmath>

#include "core/interrupt.h"
#include "studio/inspection.h"
#include "studio/window.h"

namespace kiln {
namespace {

constexpr Size rehearsalSize = {48, 27};
constexpr int coarsestLevel = 12;
// While feedback catches up, a picture is shown this often.
constexpr double catchUpSeconds = 0.1;
constexpr double refiningSeconds = 3;

// Each level has half the pixels of the one before.
Size sizeAtLevel(Size full, int level) {
    const double scale = std::exp2(-level / 2.0);
    const auto side = [&](int pixels) { return std::max(static_cast<int>(std::lround(pixels * scale)), 1); };
    return {side(full.width), side(full.height)};
}

// As `kiln render` would reach it on the way to `target`. Presses belong to the first frame that sees them.
Moment stepToward(const Moment& target, FrameRate rate, int64_t frame, bool isFirst) {
    Moment moment = Clip{target, rate}.momentAt(frame - target.frame);
    moment.frame = frame;
    if (target.time >= 0) moment.time = rate.secondsAt(frame);
    if (moment.pointer) moment.pointer->wasJustPressed = isFirst && target.pointer->wasJustPressed;
    if (!isFirst) moment.keys.justPressed.reset();
    return moment;
}

}  // namespace

Moment resized(Moment moment, Size size) {
    const double scale = 1.0 * size.width / moment.size.width;
    moment.size = size;
    moment.pixelsPerPoint *= scale;
    if (!moment.pointer) return moment;
    for (auto* place : {&moment.pointer->position, &moment.pointer->dragPosition, &moment.pointer->clickPosition}) {
        *place = {(*place)[0] * scale, (*place)[1] * scale};
    }
    return moment;
}

Subject::Subject(std::shared_ptr<Device> device, std::unique_ptr<FrameSource> frames)
    : device_(std::move(device)), frames_(std::move(frames)), renderer_(*device_, stop_.get_token()) {}

void Subject::rehearse(Moment moment) {
    moment.size = rehearsalSize;
    const std::unique_ptr<FrameSource> understudy = frames_->hasHistory() ? frames_->twin() : nullptr;
    FrameSource& frames = understudy ? *understudy : *frames_;
    frames.advance(renderer_.queue(), moment);
    drawPicture(renderer_, frames, moment, {}, PixelFormat::Rgba8);
    secondsPerPixel_ = renderer_.queue().busySeconds() / static_cast<double>(rehearsalSize.area());
}

Preview::Preview(std::function<void()> onResult)
    : onResult_(std::move(onResult)), thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void Preview::request(PreviewRequest request) {
    const std::scoped_lock lock(mutex_);
    requests_.put(std::move(request));
    finalStop_.request_stop();
}

void Preview::serve(const std::stop_token& stop) {
    while (const std::optional<PreviewRequest> request = requests_.await(stop)) {
        Subject& subject = *request->subject;
        if (subject.hasFailed_) continue;
        const std::stop_callback onStop(stop, [&] {
            subject.stop_.request_stop();
            const std::scoped_lock lock(mutex_);
            finalStop_.request_stop();
        });
        const StopScope scope(stop);
        Failure failure = attempt([&] { fulfil(*request); });
        if (failure.diagnostics.empty()) continue;
        subject.hasFailed_ = true;
        results_.put({std::move(failure)});
        onResult_();
    }
}

void Preview::fulfil(const PreviewRequest& request) {
    if (request.subject != shown_) takeOver(request);
    FrameSource& frames = *shown_->frames_;
    if (request.onlyRefines) return drawFinal(request);
    if (request.prepare) request.prepare(frames, false);
    const bool hasHistory = frames.hasHistory();
    if (hasHistory) {
        drawFeedback(request);
    } else {
        drawQuickly(request);
    }
    const bool isAsGoodAsFinal = (hasHistory || request.keepsSize) && request.quality.samples == 1;
    if (!request.isMoving && !isAsGoodAsFinal) drawFinal(request);
}

// Feedback goes on from the buffers that the last version left, as a live coder expects.
void Preview::takeOver(const PreviewRequest& request) {
    const std::shared_ptr<Subject> earlier = std::exchange(shown_, request.subject);
    if (!earlier || earlier->hasFailed_ || earlier->nextFrame_ == 0 || request.seekCount != seekCount_) return;
    if (!shown_->frames_->hasHistory() || earlier->historySize_ != request.moment.size) return;
    const SimulationState history = earlier->frames_->saveHistory(earlier->renderer_.queue());
    if (!shown_->frames_->restoreHistory(shown_->renderer_.queue(), history, earlier->historySize_)) return;
    shown_->nextFrame_ = earlier->nextFrame_;
    shown_->historySize_ = earlier->historySize_;
}

Size Preview::quickSize(const PreviewRequest& request, double seconds) {
    const auto sizeAt = [&](int level) { return sizeAtLevel(request.moment.size, level); };
    const auto cost = [&](int level) { return shown_->secondsPerPixel_ * static_cast<double>(sizeAt(level).area()); };
    // The gap between the two bounds keeps it from flickering between levels.
    while (level_ < coarsestLevel && cost(level_) > seconds * 1.2) ++level_;
    while (level_ > 0 && (cost(level_ - 1) < seconds * 0.9 || sizeAt(level_).width < request.leastWidth)) --level_;
    return sizeAt(level_);
}

void Preview::drawQuickly(const PreviewRequest& request) {
    Subject& subject = *shown_;
    const Moment moment =
        request.keepsSize ? request.moment : resized(request.moment, quickSize(request, request.quickSeconds));
    const double start = Window::now();
    const double busyBefore = subject.renderer_.queue().busySeconds();
    subject.frames_->advance(subject.renderer_.queue(), moment);
    deliver(request, subject.renderer_, {.moment = moment}, {}, start);
    const double cost =
        (subject.renderer_.queue().busySeconds() - busyBefore) / static_cast<double>(moment.size.area());
    // One slow frame is more often the machine's doing than the shader's.
    subject.secondsPerPixel_ = subject.secondsPerPixel_ > 0 ? std::sqrt(subject.secondsPerPixel_ * cost) : cost;
}

// To the latest frame at or before the request's that can be had without playing.
void Preview::windHistory(const PreviewRequest& request) {
    Subject& subject = *shown_;
    const int64_t wanted = request.moment.frame + 1;
    seekCount_ = request.seekCount;
    if (std::exchange(revision_, request.revision) != request.revision) subject.snapshots_.reset();
    const bool isReset = std::exchange(resets_, request.resets) != request.resets;
    const bool isResized = std::exchange(subject.historySize_, request.moment.size) != request.moment.size;
    if (isReset || isResized) subject.snapshots_.reset();
    const bool isAhead = isReset || isResized || wanted < subject.nextFrame_;

    const auto* snapshot = subject.snapshots_ ? subject.snapshots_->latestUpTo(request.moment.frame) : nullptr;
    if (snapshot && (isAhead || snapshot->first > subject.nextFrame_)) {
        subject.frames_ = subject.frames_->twin();
        const bool fits =
            subject.frames_->restoreHistory(subject.renderer_.queue(), snapshot->second, request.moment.size);
        subject.nextFrame_ = fits ? snapshot->first : 0;
    } else if (isAhead && subject.nextFrame_ > 0) {
        subject.frames_ = subject.frames_->twin();
        subject.nextFrame_ = 0;
    }
    if (subject.nextFrame_ == 0 && !subject.snapshots_) subject.snapshots_.emplace();
    // A new version draws the present frame again, so that an edit shows while the clock stands.
    if (!std::exchange(subject.hasAdvanced_, true))
        subject.nextFrame_ = std::min(subject.nextFrame_, request.moment.frame);
}

void Preview::drawFeedback(const PreviewRequest& request) {
    windHistory(request);
    Subject& subject = *shown_;
    WorkQueue& queue = subject.renderer_.queue();
    const Moment target = withQuality(request.moment, request.quality);
    auto* program = dynamic_cast<ProgramSource*>(subject.frames_.get());
    if (program && subject.nextFrame_ > target.frame)
        program->refresh(queue, stepToward(target, request.rate, target.frame, false));

    bool isFirst = true;
    do {
        const double start = Window::now();
        while (subject.nextFrame_ <= target.frame && Window::now() - start < catchUpSeconds) {
            subject.frames_->advance(queue, stepToward(target, request.rate, subject.nextFrame_++, isFirst));
            if (subject.snapshots_ && subject.snapshots_->wants(subject.nextFrame_))
                subject.snapshots_->add(subject.nextFrame_, subject.frames_->saveHistory(queue));
            queue.finish();
            isFirst = false;
        }
        deliver(request, subject.renderer_,
                {.moment = stepToward(target, request.rate, subject.nextFrame_ - 1, true),
                 .isBehind = subject.nextFrame_ <= target.frame},
                {}, start);
    } while (subject.nextFrame_ <= target.frame && !requests_.isFull());
}

// A newer request cuts this short, which ruins a Renderer, so it has one of its own.
void Preview::drawFinal(const PreviewRequest& request) {
    std::unique_lock lock(mutex_);
    if (requests_.isFull() || shown_->stop_.stop_requested()) return;
    finalStop_ = {};
    const std::stop_token stop = finalStop_.get_token();
    lock.unlock();

    Subject& subject = *shown_;
    const double start = Window::now();
    Renderer renderer(*subject.device_, stop);
    if (request.prepare) request.prepare(*subject.frames_, true);
    if (!subject.frames_->hasHistory()) {
        subject.frames_->advance(subject.renderer_.queue(), withQuality(request.moment, request.quality));
        subject.renderer_.queue().finish();
    }
    Quality quality = request.quality;
    if (subject.frames_->takesAllSamples()) quality.samples = 1;
    while (quality.samples < request.quality.samples) {
        deliver(request, renderer, {.moment = request.moment}, quality, start);
        // The samples double, until that would keep the same picture on show for too long.
        const double affordable = quality.samples * refiningSeconds / (Window::now() - start);
        quality.samples += static_cast<int>(std::clamp<double>(affordable, 1, quality.samples));
        quality.samples = std::min(quality.samples, request.quality.samples);
    }
    deliver(request, renderer, {.moment = request.moment, .isFinal = true}, quality, start);
}

std::optional<Picture> Preview::drawBuffer(const PreviewRequest& request, Renderer& renderer) {
    Subject& subject = *shown_;
    const std::string& name = request.inspection.buffer;
    auto* source = dynamic_cast<ProgramSource*>(subject.frames_.get());
    const Resource* resource = source ? findNamed(source->program().resources, name) : nullptr;
    if (!resource) return std::nullopt;
    if (!subject.view_ || subject.view_->resourceName() != name) subject.view_.emplace(*subject.device_, *resource);
    const Moment moment{.size = subject.view_->lookAt(*source, request.moment.size)};
    return drawPicture(renderer, *subject.view_, moment, {}, PixelFormat::RawFloat);
}

std::shared_ptr<const FrameRuns> Preview::runsOf(const PreviewRequest& request, const PreviewResult& result,
                                                 WorkQueue& queue) {
    Subject& subject = *shown_;
    auto* source = dynamic_cast<ProgramSource*>(subject.frames_.get());
    if (!source) return nullptr;
    if (!subject.program_) subject.program_ = std::make_shared<const Program>(source->program());
    const bool isPassing = request.isMoving || result.isBehind || result.moment.size != request.moment.size;
    FrameRuns frame{subject.device_, subject.program_, {}, isPassing};
    for (size_t pass = 0; pass < subject.program_->passes.size(); ++pass)
        frame.runs.push_back(source->nextRun(queue, result.moment, pass));
    queue.finish();
    return std::make_shared<const FrameRuns>(std::move(frame));
}

void Preview::deliver(const PreviewRequest& request, Renderer& renderer, PreviewResult result, const Quality& quality,
                      double start) {
    const Inspection& inspection = request.inspection;
    FrameSource& frames = *shown_->frames_;
    if (std::optional<Picture> buffer = drawBuffer(request, renderer)) {
        result.floats = std::move(*buffer);
        result.picture = pictureOfFloats(result.floats, Alpha::Ignored, inspection.marksNan, inspection.range);
    } else if (inspection.keepsFloats || inspection.marksNan) {
        result.floats = drawPicture(renderer, frames, result.moment, frames.takesAllSamples() ? quality : Quality(),
                                    PixelFormat::RawFloat);
        result.picture = pictureOfFloats(result.floats, frames.alpha(), inspection.marksNan);
    } else {
        result.picture = drawPicture(renderer, frames, result.moment, quality, PixelFormat::Rgba8);
    }
    result.tracedSamples = frames.takesAllSamples() ? quality.samples : 0;
    result.seconds = Window::now() - start;
    if (inspection.keepsRuns) result.runs = runsOf(request, result, renderer.queue());
    results_.put(std::move(result));
    onResult_();
}

}  // namespace kiln
