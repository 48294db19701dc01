#include "render/renderer.h"
#include "scene/scene_source.h"
#include "scene/view.h"
#include "support.h"

namespace kiln::scene::test {
namespace {

constexpr Size pictureSize = {64, 48};

struct PixelSink : FrameSink {
    std::vector<std::byte> bytes;

    PixelFormat format() const override { return PixelFormat::Rgba8; }
    void write(std::span<const std::byte> rows) override { bytes.insert(bytes.end(), rows.begin(), rows.end()); }
    void finish() override {}
};

std::vector<std::byte> pictureOf(Renderer& renderer, SceneSource& source, const Scene& scene) {
    const Moment moment{.size = pictureSize};
    PixelSink sink;
    source.setScene(scene);
    source.advance(renderer.queue(), moment);
    renderer.renderFrame(source, moment, {}, sink);
    return sink.bytes;
}

TEST(Pictures, AgreeWithAndWithoutPruning) {
    Renderer renderer(device());
    SceneSource pruned(device(), {}, {});
    SceneSource whole(device(), {}, {{.isOn = false}});
    forRandomSeeds([&](Dice& dice) {
        const Scene scene = prepareScene(randomDocument(dice, plainShapes()), {});
        const std::vector<std::byte> a = pictureOf(renderer, pruned, scene);
        const std::vector<std::byte> b = pictureOf(renderer, whole, scene);
        size_t differing = 0;
        for (size_t i = 0; i < a.size(); ++i)
            differing += std::abs(static_cast<int>(a[i]) - static_cast<int>(b[i])) > 4;
        // A ray that grazes an edge may stop on either side of it.
        RC_ASSERT(differing < a.size() / 100);
    });
}

TEST(Pictures, ShowWhatPickingFinds) {
    Renderer renderer(device());
    SceneSource source(device(), {}, {});
    size_t selectedPixels = 0;
    forRandomSeeds([&](Dice& dice) {
        const Document document = randomDocument(dice, plainShapes());
        Scene scene = prepareScene(document, {});
        const NodeId selected = document.nodes[0]->id;
        scene.flat = std::make_shared<const FlatScene>(flatten(document, {selected}));
        const Camera camera = {.position = {3, 2, 9}, .fov = 20, .orthographic = dice.oneIn(2)};
        source.setEditorView({camera, false});
        const std::vector<std::byte> picture = pictureOf(renderer, source, scene);

        const Projection projection(camera, {pictureSize.width, pictureSize.height});
        std::vector<Probe> probes;
        for (int i = 0; i < static_cast<int>(pictureSize.area()); ++i) {
            const glm::ivec2 pixel = {i % pictureSize.width, i / pictureSize.width};
            probes.push_back(probeThrough(projection, Vec2(pixel) + 0.5));
        }
        const std::vector<Sample> hits = source.field().hits(renderer.queue(), probes);
        int disagreements = 0;
        for (size_t i = 0; i < hits.size(); ++i) {
            selectedPixels += hits[i].node == selected;
            disagreements += (hits[i].node == selected) != (picture[4 * i + 3] < std::byte{192});
        }
        RC_ASSERT(disagreements <= 2);
    });
    EXPECT_GT(selectedPixels, 1000U);
}

}  // namespace
}  // namespace kiln::scene::test
