#pragma once

#include <thread>

#include "media/picture.h"
#include "render/renderer.h"
#include "studio/failure.h"
#include "studio/mailbox.h"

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
};

struct Inspection {
    bool keepsFloats = false;
    bool marksNan = false;
    // A Target to show in place of the picture.
    std::string buffer;

    bool operator==(const Inspection&) const = default;
};

struct PreviewRequest {
    std::shared_ptr<Subject> subject;
    // At the view's full size.
    Moment moment;
    FrameRate rate;
    // Brings the source up to date, on the Preview's thread. A request may be skipped, so it must not be a mere change.
    // `isFinal` is false for a quick picture, which may leave out costly effects.
    std::function<void(FrameSource&, bool isFinal)> prepare;
    // While it moves, only quick pictures are drawn. At rest a final one follows, at full size and quality.
    bool isMoving = false;
    // Leaves out the quick picture, when one that is nearly right is already on show.
    bool onlyRefines = false;
    Quality quality;
    Inspection inspection;
    // What a quick picture may take, and the least width that it may have to get there.
    double quickSeconds = 1.0 / 30;
    int leastWidth = 96;
    // Feedback starts again from time 0 when this changes.
    uint64_t take = 0;
    // Feedback that the user has drawn into cannot be played again at a larger size.
    bool canReplay = true;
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
    double seconds = 0;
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
    Size drawQuickly(const PreviewRequest& request);
    Size drawFeedback(const PreviewRequest& request);
    void drawFinal(const PreviewRequest& request);
    void deliver(const PreviewRequest& request, Renderer& renderer, FrameSource& frames, PreviewResult result,
                 const Quality& quality, double start);

    std::function<void()> onResult_;
    Mailbox<PreviewRequest> requests_;
    Mailbox<PreviewResult> results_;
    std::mutex mutex_;
    std::stop_source finalStop_;
    std::shared_ptr<Subject> shown_;
    uint64_t take_ = 0;
    int level_ = 0;
    std::jthread thread_;
};

}  // namespace kiln
