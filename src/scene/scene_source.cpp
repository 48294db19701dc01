#include "scene/scene_source.h"

#include "scene/view.h"

namespace kiln::scene {
namespace {

// As in kernels/picture.glsl.
constexpr uint32_t pictureSlot = 10;
struct PictureBlock {
    Look look;
    glm::vec2 size;
    uint32_t hasShadows = 1;
    uint32_t isEditing = 0;
    std::array<uint32_t, 32> ghosts = {};
    uint32_t ghostCount = 0;
};

// Too many ghosts would hide the model. The selected ones come first.
void chooseGhosts(PictureBlock& block, const FlatScene& flat, bool showsAll) {
    showsAll = showsAll && flat.voids.size() <= block.ghosts.size();
    for (const uint32_t record : flat.voids) {
        if (block.ghostCount == block.ghosts.size()) return;
        if (showsAll || flat.finishes[record].isSelected != 0) block.ghosts[block.ghostCount++] = record;
    }
}

}  // namespace

SceneSource::SceneSource(Device& device, Scene scene, const SceneOptions& options)
    : device_(device),
      scene_(std::move(scene)),
      options_(options),
      field_(device, options.pruning, options.isPortable) {}

void SceneSource::setScene(Scene scene, double detail) {
    isUploaded_ = isUploaded_ && scene.flat == scene_.flat && scene.code == scene_.code && detail <= detail_;
    scene_ = std::move(scene);
    if (isUploaded_) return;
    detail_ = detail;
    Pruning pruning = options_.pruning;
    pruning.detail *= detail;
    field_.setPruning(pruning);
}

void SceneSource::advance(WorkQueue& queue, const Moment& moment) {
    if (!isUploaded_) field_.update(queue, scene_.flat, scene_.code);
    isUploaded_ = true;
    if (!moment.pointer || !moment.pointer->isDown) {
        turned_ += std::exchange(turning_, Vec2(0));
        return;
    }
    const auto& [x, y] = moment.pointer->dragPosition;
    const auto& [fromX, fromY] = moment.pointer->clickPosition;
    turning_ = Vec2(fromX - x, fromY - y) * (std::numbers::pi / moment.size.height);
}

Camera SceneSource::cameraAt(const Moment& moment) const {
    if (editorView_) return editorView_->camera;
    Vec2 angles = turned_ + turning_;
    if (options_.turntableSeconds > 0) angles.x += 2 * std::numbers::pi * moment.time / options_.turntableSeconds;
    const double aspect = static_cast<double>(moment.size.width) / moment.size.height;
    return orbited(cameraOf(*scene_.document, *scene_.flat, aspect), angles.x, angles.y);
}

void SceneSource::draw(WorkQueue& queue, const Moment& moment, const PixelTile& tile,
                       const std::shared_ptr<Buffer>& colors) {
    const Document& document = *scene_.document;
    PictureBlock block{lookOf(document, *scene_.flat, cameraAt(moment)), {moment.size.width, moment.size.height}};
    if (editorView_) {
        block.isEditing = 1;
        block.hasShadows = editorView_->hasShadows ? 1 : 0;
        block.look.groundColor.w = document.ground.visible ? 1 : 0;
        // It must not sink under a shape that is being dragged.
        block.look.lengths.x = static_cast<float>(document.ground.height.value_or(0));
        chooseGhosts(block, *scene_.flat, editorView_->showsAllVoids);
    }
    std::vector<Binding> bindings = field_.bindings();
    bindings.push_back({pictureSlot, uniformBytes(block)});
    queue.shade(field_.drawingShader(), std::move(bindings), tile, colors);
    // The next edit would wait for all the work in flight.
    if (editorView_) queue.finish();
}

std::unique_ptr<FrameSource> SceneSource::twin() const {
    return std::make_unique<SceneSource>(device_, scene_, options_);
}

}  // namespace kiln::scene
