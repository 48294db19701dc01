#pragma once

#include "render/clip.h"
#include "render/frame_source.h"
#include "render/packer.h"
#include "render/sampling.h"

namespace kiln {

struct Quality {
    // For each pixel, averaged in linear light.
    int samples = 1;
    // 360 blurs motion over a whole frame's time.
    double shutterDegrees = 0;
    bool dither = false;
};

// An earlier stage of a chain takes its samples as it is advanced, so it must be told of them.
Moment withQuality(Moment moment, const Quality& quality);

// Told the share of the work that is done, and how many frames have been delivered.
using ProgressListener = std::function<void(double share, int64_t frames)>;

// The part of a clip to render. By default, all of it.
struct ClipPart {
    int64_t firstFrame = 0;
    std::optional<int64_t> endFrame;
    // Rows from the top, for formats that are not planar.
    int firstRow = 0;
    std::optional<int> endRow;
    // The source already has the history of the frames before this one.
    std::optional<int64_t> playedUntil;
};

// Draws frames from a FrameSource: the clock, sampling, tiles and colour conversion. It keeps several frames in flight,
// so that shading, readback and whatever the sink does overlap. After it has thrown, it is of no more use.
class Renderer {
public:
    explicit Renderer(Device& device, std::stop_token stop = {}) : queue_(device, std::move(stop)) {}

    // `source` has not been advanced yet, unless `part` says so. The sink is not finished here, so that more can
    // follow.
    void render(FrameSource& source, Clip clip, const Quality& quality, FrameSink& sink,
                const ProgressListener& progress = {}, const ClipPart& part = {});

    // One frame, for a caller that keeps its own clock and has advanced `source` through queue().
    void renderFrame(FrameSource& source, const Moment& moment, const Quality& quality, FrameSink& sink);

    WorkQueue& queue() { return queue_; }
    // Of the delivered frames in which a pixel was NaN, the first, counted from time 0.
    std::optional<int64_t> firstFrameWithNan() const;

private:
    // One of the pictures that are mixed into a frame.
    struct Layer {
        FrameSource* source = nullptr;
        Moment moment;
        double weight = 1;
    };

    struct Job {
        const Quality& quality;
        FrameSink& sink;
        ClipPart part;
        std::vector<SamplePlace> places = samplePlaces(quality.samples);
        // Told how many rows each delivery had.
        std::function<void(int)> onDelivery;
    };

    // Packed pixels on their way to the sink.
    struct Delivery {
        std::shared_ptr<Buffer> onDevice;
        std::shared_ptr<Buffer> onHost;
        std::optional<Packer> packer;
        int rows = 0;
        WorkQueue::Ticket ticket = 0;
        // Alive while the sink still reads `onHost`.
        std::weak_ptr<const void> loan;
    };

    void drawFrame(const Job& job, const std::vector<Layer>& layers);
    void drawBand(const Job& job, const std::vector<Layer>& layers, Packer::Band band, bool isSum);
    Delivery nextDelivery(const Job& job, size_t bytes);
    // Writes all that was submitted at least `lag` submissions ago.
    void deliver(const Job& job, WorkQueue::Ticket lag);

    std::shared_ptr<Buffer> colors_;
    std::deque<Delivery> pending_;
    std::vector<Delivery> spare_;
    WorkQueue queue_;
};

}  // namespace kiln
