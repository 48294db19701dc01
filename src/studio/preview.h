#pragma once

#include <thread>

#include "media/picture.h"
#include "render/program_source.h"
#include "render/renderer.h"
#include "render/resource_view.h"
#include "studio/failure.h"
#include "studio/mailbox.h"
#include "studio/snapshots.h"

namespace kiln {

// A source of frames, and the device that it lives on. Once a Preview has it, only the Preview's thread touches it.
class Subject {
public:
    Subject(std::shared_ptr<Device> device, std::unique_ptr<FrameSource> frames);

    // Draws a tiny frame, to find faults, finish compiling and learn the cost before the subject is on show.
    void rehearse(Moment moment);
    bool isOnGpu() const { return device_->info().isGpu; }

private:
    friend class Preview;

    std::shared_ptr<Device> device_;
    std::unique_ptr<FrameSource> frames_;
    std::stop_source stop_;
    Renderer renderer_;
    double secondsPerPixel_ = 0;
    bool hasFailed_ = false;
    // For feedback: the next frame to advance to, and the size of those so far.
    int64_t nextFrame_ = 0;
    Size historySize_;
    bool hasAdvanced_ = false;
    // None are taken of a history that other code or other values have had a part in, since no export has that.
    std::optional<Snapshots> snapshots_;
    std::optional<ResourceView> view_;
    // A copy that other threads may read, made when they first need it.
    std::shared_ptr<const Program> program_;
};

// What a window refines a path-traced picture to, unless it is told.
inline constexpr int refinedSamples = 1024;

struct Inspection {
    bool keepsFloats = false;
    bool marksNan = false;
    bool keepsRuns = false;
    // A Resource to show in place of the picture, and its values that are shown as black and as white.
    std::string buffer;
    std::array<float, 2> range = {0, 1};

    bool operator==(const Inspection&) const = default;
};

struct PreviewRequest {
    std::shared_ptr<Subject> subject;
    // At the view's full size.
    Moment moment;
    // Not even a quick picture may be smaller. That always holds with feedback.
    bool keepsSize = false;
    FrameRate rate;
    // Brings the source up to date, on the Preview's thread. A request may be skipped, so it must not be a mere change.
    // `isFinal` is false for a quick picture, which may leave out costly effects.
    std::function<void(FrameSource&, bool isFinal)> prepare;
    // While it moves, only quick pictures are drawn. At rest a final one follows, at full size and quality. A
    // source that takes all its samples at once is shown as they add up.
    bool isMoving = false;
    // Leaves out the quick picture, when one that is nearly right is already on show.
    bool onlyRefines = false;
    Quality quality;
    Inspection inspection;
    // What a quick picture may take, and the least width that it may have to get there.
    double quickSeconds = 1.0 / 30;
    int leastWidth = 96;
    // Each counts something that the user does: jumps in time, changes of values, and resets of feedback.
    uint64_t seekCount = 0;
    uint64_t revision = 0;
    uint64_t resets = 0;
};

// With its pointer in the same place on the picture.
Moment resized(Moment moment, Size size);

// What each pass would be given if it ran again now, for the debugger.
struct FrameRuns {
    std::shared_ptr<Device> device;
    std::shared_ptr<const Program> program;
    std::vector<PassRun> runs;
    // Another picture is on its way.
    bool isPassing = false;
};

struct PreviewResult {
    Failure failure;
    Picture picture;
    // Its values as shaded, if they were asked for.
    Picture floats;
    // Its size is that which was drawn. With feedback, its time may still be short of the request's.
    Moment moment;
    bool isBehind = false;
    bool isFinal = false;
    // Of a source that takes all its samples at once. Otherwise 0.
    int tracedSamples = 0;
    double seconds = 0;
    std::shared_ptr<const FrameRuns> runs;
};

// Draws pictures on a thread of its own, for the newest request.
class Preview {
public:
    // `onResult` is called on that thread when there is something to take().
    explicit Preview(std::function<void()> onResult);

    void request(PreviewRequest request);
    std::optional<PreviewResult> take() { return results_.take(); }

private:
    void serve(const std::stop_token& stop);
    void fulfil(const PreviewRequest& request);
    void takeOver(const PreviewRequest& request);
    Size quickSize(const PreviewRequest& request, double seconds);
    void drawQuickly(const PreviewRequest& request);
    void windHistory(const PreviewRequest& request);
    void drawFeedback(const PreviewRequest& request);
    void drawFinal(const PreviewRequest& request);
    std::optional<Picture> drawBuffer(const PreviewRequest& request, Renderer& renderer);
    std::shared_ptr<const FrameRuns> runsOf(const PreviewRequest& request, const PreviewResult& result,
                                            WorkQueue& queue);
    void deliver(const PreviewRequest& request, Renderer& renderer, PreviewResult result, const Quality& quality,
                 double start);

    std::function<void()> onResult_;
    Mailbox<PreviewRequest> requests_;
    Mailbox<PreviewResult> results_;
    std::mutex mutex_;
    std::stop_source finalStop_;
    std::shared_ptr<Subject> shown_;
    uint64_t seekCount_ = 0;
    uint64_t revision_ = 0;
    uint64_t resets_ = 0;
    int level_ = 0;
    std::jthread thread_;
};

}  // namespace kiln
