#include "studio/preview.h"

#include <algorithm>
#include <cmath>

#include "core/interrupt.h"
#include "render/program_source.h"
#include "studio/inspection.h"
#include "studio/window.h"

namespace kiln {
namespace {

constexpr Size rehearsalSize = {48, 27};
constexpr int coarsestLevel = 12;
// While feedback catches up, a picture is shown this often.
constexpr double catchUpSeconds = 0.1;
// A change of size makes feedback replay. Past this frame it only grows, and only if the replay is this short.
constexpr int64_t framesToSettleSize = 30;
constexpr double longestReplaySeconds = 4;

// Each level has half the pixels of the one before.
Size sizeAtLevel(Size full, int level) {
    const double scale = std::exp2(-level / 2.0);
    const auto side = [&](int pixels) { return std::max(static_cast<int>(std::lround(pixels * scale)), 1); };
    return {side(full.width), side(full.height)};
}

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
    const Size drawn = hasHistory ? drawFeedback(request) : drawQuickly(request);
    if (request.isMoving) return;
    if (!hasHistory || (request.canReplay && drawn != request.moment.size)) drawFinal(request);
}

// Feedback goes on from the buffers that the last version left, as a live coder expects.
void Preview::takeOver(const PreviewRequest& request) {
    const std::shared_ptr<Subject> earlier = std::exchange(shown_, request.subject);
    if (!earlier || earlier->hasFailed_ || earlier->device_ != shown_->device_ || request.take != take_) return;
    auto* from = dynamic_cast<ProgramSource*>(earlier->frames_.get());
    auto* to = dynamic_cast<ProgramSource*>(shown_->frames_.get());
    if (!from || !to || !from->hasHistory() || !to->textures().inheritCanvases(from->textures())) return;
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

Size Preview::drawQuickly(const PreviewRequest& request) {
    Subject& subject = *shown_;
    const Moment moment = resized(request.moment, quickSize(request, request.quickSeconds));
    const double start = Window::now();
    const double busyBefore = subject.renderer_.queue().busySeconds();
    subject.frames_->advance(subject.renderer_.queue(), moment);
    deliver(request, subject.renderer_, *subject.frames_, {.moment = moment}, {}, start);
    const double cost =
        (subject.renderer_.queue().busySeconds() - busyBefore) / static_cast<double>(moment.size.area());
    // One slow frame is more often the machine's doing than the shader's.
    subject.secondsPerPixel_ = subject.secondsPerPixel_ > 0 ? std::sqrt(subject.secondsPerPixel_ * cost) : cost;
    return moment.size;
}

Size Preview::drawFeedback(const PreviewRequest& request) {
    Subject& subject = *shown_;
    WorkQueue& queue = subject.renderer_.queue();
    const bool isRewound = std::exchange(take_, request.take) != request.take;
    const double frameSeconds = request.rate.secondsAt(1) * 0.75;
    if (isRewound || subject.nextFrame_ < framesToSettleSize) {
        quickSize(request, frameSeconds);
    } else if (request.canReplay && request.isMoving) {
        const int settledLevel = level_;
        quickSize(request, std::min(frameSeconds, longestReplaySeconds / static_cast<double>(subject.nextFrame_)));
        level_ = std::min(level_, settledLevel);
    }
    const Size size = sizeAtLevel(request.moment.size, level_);
    if (size != subject.historySize_ || request.moment.frame + 1 < subject.nextFrame_) {
        if (subject.nextFrame_ > 0) subject.frames_ = subject.frames_->twin();
        subject.nextFrame_ = 0;
        subject.historySize_ = size;
    }
    if (!std::exchange(subject.hasAdvanced_, true)) {
        subject.nextFrame_ = std::min(subject.nextFrame_, request.moment.frame);
    }

    const Moment target = resized(request.moment, size);
    bool isFirst = true;
    do {
        const double start = Window::now();
        const double busyBefore = queue.busySeconds();
        const int64_t firstFrame = subject.nextFrame_;
        while (subject.nextFrame_ <= target.frame && Window::now() - start < catchUpSeconds) {
            subject.frames_->advance(queue, stepToward(target, request.rate, subject.nextFrame_++, isFirst));
            queue.finish();
            isFirst = false;
        }
        deliver(request, subject.renderer_, *subject.frames_,
                {.moment = stepToward(target, request.rate, subject.nextFrame_ - 1, true),
                 .isBehind = subject.nextFrame_ <= target.frame},
                {}, start);
        if (const auto steps = static_cast<size_t>(subject.nextFrame_ - firstFrame); steps > 0) {
            subject.secondsPerPixel_ = (queue.busySeconds() - busyBefore) / static_cast<double>(size.area() * steps);
        }
    } while (subject.nextFrame_ <= target.frame && !requests_.isFull());
    return size;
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
        subject.frames_->advance(subject.renderer_.queue(), request.moment);
        subject.renderer_.queue().finish();
        return deliver(request, renderer, *subject.frames_, {.moment = request.moment, .isFinal = true},
                       request.quality, start);
    }
    const std::unique_ptr<FrameSource> sharper = subject.frames_->twin();
    for (int64_t frame = 0; frame <= request.moment.frame; ++frame) {
        sharper->advance(renderer.queue(), stepToward(request.moment, request.rate, frame, false));
    }
    deliver(request, renderer, *sharper, {.moment = request.moment, .isFinal = true}, request.quality, start);
}

void Preview::deliver(const PreviewRequest& request, Renderer& renderer, FrameSource& frames, PreviewResult result,
                      const Quality& quality, double start) {
    const Inspection& inspection = request.inspection;
    if (inspection == Inspection{}) {
        result.picture = drawPicture(renderer, frames, result.moment, quality, PixelFormat::Rgba8);
    } else {
        std::optional<Picture> buffer = readBuffer(renderer.queue(), frames, inspection.buffer);
        const Alpha alpha = buffer ? Alpha::Ignored : frames.alpha();
        result.floats =
            buffer ? std::move(*buffer) : drawPicture(renderer, frames, result.moment, {}, PixelFormat::RawFloat);
        result.picture = pictureOfFloats(result.floats, alpha, inspection.marksNan);
    }
    result.seconds = Window::now() - start;
    results_.put(std::move(result));
    onResult_();
}

}  // namespace kiln
