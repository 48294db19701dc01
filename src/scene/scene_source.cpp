#include "scene/scene_source.h"

#include "render/sampling.h"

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
    glm::vec4 section{0};
    float thinLimit = 0;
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

SceneSource::SceneSource(Device& device, Scene scene, const SceneOptions& options, std::optional<Program> program)
    : device_(device),
      options_(options),
      scene_(std::move(scene)),
      field_(device, options.pruning, options.isPortable),
      tracer_(device) {
    if (scene_.document) animation_.emplace(scene_, program ? std::move(*program) : describeScene(scene_, {}));
}

void SceneSource::setScene(Scene scene, double detail) {
    animation_.reset();
    scene_ = std::move(scene);
    detail_ = detail;
}

void SceneSource::setParameters(const std::vector<Parameter>& parameters) {
    if (animation_) animation_->setParameters(parameters);
}

Alpha SceneSource::alpha() const {
    const bool marksSelection = editorView_ && editorView_->method == Method::Quick;
    return marksSelection || isTransparent(*scene_.document) ? Alpha::Straight : Alpha::Ignored;
}

bool SceneSource::takesAllSamples() const {
    return (editorView_ ? editorView_->method : methodOf(*scene_.document, options_)) == Method::Path;
}

void SceneSource::pose(WorkQueue& queue, const Moment& moment) {
    if (animation_) scene_ = animation_->at(moment);
    Pruning pruning = options_.pruning;
    pruning.detail *= detail_;
    if (editorView_ && editorView_->inspection != InspectionAids() && !field_.canInspect()) {
        field_.allowInspection();
        uploaded_ = {};
    }
    if (scene_.flat == uploaded_.flat && scene_.code == uploaded_.code && field_.hasDetail(pruning.detail)) return;
    field_.setPruning(pruning);
    field_.update(queue, scene_.flat, scene_.code);
    uploaded_ = scene_;
}

void SceneSource::advance(WorkQueue& queue, const Moment& moment) {
    pose(queue, moment);
    followPointer(queue, moment);
}

void SceneSource::followPointer(WorkQueue& queue, const Moment& moment) {
    if (!moment.pointer || !moment.pointer->isDown) turned_ += std::exchange(turning_, Vec2(0));
    if (!moment.pointer) return;
    const Vec2 size = {moment.size.width, moment.size.height};
    const Vec2 from = {moment.pointer->clickPosition[0], moment.pointer->clickPosition[1]};
    const Vec2 drag = from - Vec2(moment.pointer->dragPosition[0], moment.pointer->dragPosition[1]);
    if (moment.pointer->isDown) {
        turning_ = drag * (std::numbers::pi / size.y);
        return;
    }
    constexpr double slack = 0.005;
    const bool isNew = from != Vec2(0) && (!clicked_ || glm::distance(*clicked_, from / size) > slack);
    if (!isNew || glm::length(drag) > slack * size.y || !takesAllSamples()) return;
    clicked_ = from / size;
    const Camera camera = cameraAt(moment);
    const Projection projection(camera, size);
    const Vec2 pixel = {from.x, size.y - from.y};
    const Sample hit = field_.hits(queue, std::array{probeThrough(projection, pixel)})[0];
    const Ray ray = projection.rayThrough(pixel);
    if (const auto distance = hit.node != 0 ? std::optional<double>(hit.value) : distanceToGround(scene_, ray))
        focus_ = glm::dot(ray.at(*distance) - camera.position, projection.forward());
}

Camera SceneSource::cameraAt(const Moment& moment) const {
    if (editorView_) return editorView_->camera;
    Vec2 angles = turned_ + turning_;
    if (options_.turntableSeconds > 0) angles.x += 2 * std::numbers::pi * moment.time / options_.turntableSeconds;
    const double aspect = static_cast<double>(moment.size.width) / moment.size.height;
    Camera camera = orbited(cameraOf(scene_, aspect), angles.x, angles.y);
    if (focus_) camera.focus = focus_;
    return camera;
}

void SceneSource::draw(WorkQueue& queue, const Moment& moment, const PixelTile& tile,
                       const std::shared_ptr<Buffer>& colors) {
    if (takesAllSamples()) {
        trace(queue, moment, tile, colors, std::nullopt);
    } else {
        drawQuickly(queue, moment, tile, colors);
    }
}

void SceneSource::drawGuide(WorkQueue& queue, const Moment& moment, const PixelTile& tile,
                            const std::shared_ptr<Buffer>& colors, Guide guide) {
    trace(queue, moment, tile, colors, guide);
}

void SceneSource::drawQuickly(WorkQueue& queue, const Moment& moment, const PixelTile& tile,
                              const std::shared_ptr<Buffer>& colors) {
    if (moment.shutterDegrees > 0) pose(queue, moment);
    const Document& document = *scene_.document;
    PictureBlock block{lookOf(scene_, cameraAt(moment)), {moment.size.width, moment.size.height}};
    if (editorView_) {
        block.isEditing = 1;
        block.section = editorView_->inspection.section;
        block.thinLimit = static_cast<float>(editorView_->inspection.thinLimit);
        block.hasShadows = editorView_->hasShadows && editorView_->inspection.section == Vec4(0) ? 1 : 0;
        block.look.hasGround = document.ground.visible ? 1 : 0;
        // It must not sink under a shape that is being dragged.
        block.look.groundHeight = static_cast<float>(document.ground.height.value_or(0));
        if (isTransparent(document)) block.look.backdrop = 0;
        chooseGhosts(block, *scene_.flat, editorView_->showsAllVoids);
    }
    std::vector<Binding> bindings = field_.bindings();
    bindings.push_back({pictureSlot, uniformBytes(block)});
    queue.shade(field_.drawingShader(), std::move(bindings), tile, colors);
    // The next edit would wait for all the work in flight.
    if (editorView_) queue.finish();
}

void SceneSource::trace(WorkQueue& queue, const Moment& moment, const PixelTile& tile,
                        const std::shared_ptr<Buffer>& colors, std::optional<Guide> guide) {
    // Each costs a pruning of whatever has moved.
    constexpr uint32_t mostInstants = 64;
    const auto samples = static_cast<uint32_t>(moment.samples);
    const bool moves = options_.turntableSeconds > 0 || (animation_ && animation_->moves());
    const bool isBlurred = moves && moment.shutterDegrees > 0;
    const auto viewAt = [&](double place) {
        const Moment instant = momentOfSample(moment, {.inShutter = place});
        if (isBlurred) pose(queue, instant);
        return Shot::View{scene_, cameraAt(instant)};
    };
    const Shot shot = {moment.size,
                       samples,
                       std::max(samples, options_.refinedSamples),
                       isBlurred ? std::min(samples, mostInstants) : 1,
                       options_.denoises.value_or(scene_.document->denoise),
                       viewAt};
    Exposure exposure = {.size = shot.size, .finalSamples = shot.finalSamples, .isDenoised = shot.isDenoised};
    if (isBlurred) {
        exposure.time = moment.time;
    } else {
        exposure.document = scene_.document;
        exposure.code = scene_.code;
        exposure.environment = scene_.environment;
        exposure.camera = cameraAt(moment);
    }
    if (std::exchange(exposure_, exposure) != exposure) tracer_.clear();
    tracer_.draw(queue, field_, shot, tile, colors, guide);
}

std::unique_ptr<FrameSource> SceneSource::twin() const {
    if (!animation_) return std::make_unique<SceneSource>(device_, scene_, options_);
    return std::make_unique<SceneSource>(device_, animation_->original(), options_, animation_->program());
}

}  // namespace kiln::scene
