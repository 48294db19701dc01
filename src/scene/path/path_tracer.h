#pragma once

#include <functional>

#include "render/frame_source.h"
#include "scene/view.h"

namespace kiln::scene {

// One path-traced picture.
struct Shot {
    Size size;
    uint32_t samples = 1;
    // The most that it may later be refined to. Samples are best spread when that is just as many.
    uint32_t finalSamples = 1;
    // The samples are shared among this many moments of the shutter.
    uint32_t instants = 1;
    bool isDenoised = false;

    struct View {
        const Scene& scene;
        Camera camera;
    };
    // Brings the field to that share of the way through the shutter, from -1/2 to 1/2.
    std::function<View(double)> viewAt;
};

// Sums paths through a Field on a film, and develops that. A pixel depends only on its place in the picture, so tiles
// meet with no seam. The film keeps as many rows as it has room for, and a later tile or a call with more samples
// traces only what is missing.
class PathTracer {
public:
    explicit PathTracer(Device& device) : device_(device) {}

    // For when the picture is no longer the same one.
    void clear() { rows_.clear(); }
    // With a guide, it draws that in place of the colours.
    void draw(WorkQueue& queue, Field& field, const Shot& shot, PixelTile tile, const std::shared_ptr<Buffer>& colors,
              std::optional<Guide> guide = {});

private:
    struct Settings;

    // From the bottom: the first, and the one past the last.
    using Rows = std::array<int32_t, 2>;

    struct FilmRow {
        int row = -1;
        uint32_t samples = 0;
    };

    const std::shared_ptr<Buffer>& reserve(uint32_t slot, size_t bytes);
    void upload(WorkQueue& queue, uint32_t slot, std::span<const std::byte> bytes);
    Settings prepare(WorkQueue& queue, Field& field, const Shot& shot, const Shot::View& view);
    void expose(WorkQueue& queue, Field& field, const Shot& shot, Rows rows);
    void trace(WorkQueue& queue, Field& field, const Shot& shot, Rows rows, uint32_t firstSample);
    void denoise(WorkQueue& queue, Field& field, Settings& settings, Rows wanted);
    void run(WorkQueue& queue, Field& field, Task task, const Settings& settings, std::vector<Binding> more = {});

    Device& device_;
    std::map<uint32_t, std::shared_ptr<Buffer>> buffers_;
    // What each buffer was last given.
    std::shared_ptr<const EnvironmentMap> environment_;
    std::vector<std::byte> lights_;
    bool hasAlbedoTable_ = false;
    std::vector<FilmRow> rows_;
};

}  // namespace kiln::scene
