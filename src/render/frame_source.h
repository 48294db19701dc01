#pragma once

#include "render/moment.h"
#include "render/simulation_state.h"
#include "render/work_queue.h"

namespace kiln {

// What a path tracer knows of a pixel beside its colour. The geometry is a normal and a depth.
enum class Guide { Albedo, Geometry };

// What the Renderer draws from: a Program or a scene.
class FrameSource {
public:
    virtual ~FrameSource() = default;

    virtual Alpha alpha() const = 0;

    // Whether a frame depends on the frames before it. Then every frame since time 0 is advanced to, in order.
    virtual bool hasHistory() const = 0;

    // Of the frames advanced to so far.
    virtual SimulationState saveHistory(WorkQueue&) const { return {}; }
    // Goes on from there, for pictures of this size. Returns false, with no history, if it is of another shape.
    virtual bool restoreHistory(WorkQueue&, const SimulationState&, Size) { return false; }

    // Its own, with other values. They apply from the next frame.
    virtual void setParameters(const std::vector<Parameter>&) {}

    // Then one call of draw() takes all of the moment's samples, over its shutter.
    virtual bool takesAllSamples() const { return false; }

    // Does what a frame needs once, whatever its tiles and samples: uploads, buffer passes.
    virtual void advance(WorkQueue& queue, const Moment& moment) = 0;

    // Shades one sample of one tile of the frame last advanced to. With motion blur the time differs a little.
    virtual void draw(WorkQueue& queue, const Moment& moment, const PixelTile& tile,
                      const std::shared_ptr<Buffer>& colors) = 0;

    // Stores it as it is, for a tile that has just been drawn.
    virtual void drawGuide(WorkQueue&, const Moment&, const PixelTile&, const std::shared_ptr<Buffer>& /*colors*/,
                           Guide) {
        fail("only a path-traced scene has layers");
    }

    // Another of the same, with no history yet, that can be at another time.
    virtual std::unique_ptr<FrameSource> twin() const = 0;
};

}  // namespace kiln
