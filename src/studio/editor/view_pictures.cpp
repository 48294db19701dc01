#include "studio/editor/view_pictures.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "scene/scene_source.h"
#include "studio/theme.h"

namespace kiln::editor {
namespace {

constexpr Size leastSize = {320, 180};
constexpr double quickSeconds = 1.0 / 50;
// A pause in a gesture as long as this brings the sharp picture.
constexpr double pauseSeconds = 0.2;
// A sharp picture that comes this soon is better waited for than preceded by a blur.
constexpr double unnoticedSeconds = 0.15;
constexpr double smoothAfterSeconds = 0.4;
constexpr int smoothSamples = 4;
constexpr double quickDetail = 0.5;

// Draws a line round what has an alpha of a half, and makes the picture opaque.
void outlineSelection(Picture& picture, int thickness) {
    const auto [width, height] = picture.size;
    const int stride = width + 2 * thickness;
    auto* texels = reinterpret_cast<uint8_t*>(picture.texels.data());
    std::vector<uint8_t> cover(static_cast<size_t>(stride) * (height + 2 * thickness));
    const auto coverOfRow = [&](int y) { return &cover[(y + thickness) * stride + thickness]; };
    for (int y = 0; y < height; ++y) {
        uint8_t* row = coverOfRow(y);
        for (int x = 0; x < width; ++x) row[x] = 255 - std::exchange(texels[4 * (y * width + x) + 3], 255);
    }
    const auto ink = std::bit_cast<std::array<uint8_t, 4>>(theme::accent);
    for (int y = 0; y < height; ++y) {
        const uint8_t* row = coverOfRow(y);
        for (int x = 0; x < width; ++x) {
            const int across = std::max(row[x - thickness], row[x + thickness]);
            const int along = std::max(row[x - thickness * stride], row[x + thickness * stride]);
            const int edge = std::max(across, along) - row[x];
            if (edge <= 0) continue;
            uint8_t* texel = &texels[4 * (y * width + x)];
            for (int channel = 0; channel < 3; ++channel)
                texel[channel] += (ink[channel] - texel[channel]) * edge / 128;
        }
    }
}

}  // namespace

ViewPictures::ViewPictures(Window& window, DeviceChoice device, bool logsFrames)
    : window_(window), choice_(std::move(device)), logsFrames_(logsFrames), texture_(window) {}

void ViewPictures::collect() {
    std::optional<PreviewResult> result = preview_.take();
    if (!result) return;
    errors_ = result->failure.diagnostics;
    if (result->failure) {
        // The next change tries again.
        subject_.reset();
        if (result->failure.isDeviceLost) device_.reset();
        return;
    }
    const Size size = result->picture.size;
    const double pixelsPerPoint = static_cast<double>(window_.scale()) * size.width / contents_.size.width;
    tracedSamples_ = result->tracedSamples;
    if (tracedSamples_ == 0)
        outlineSelection(result->picture, std::max(static_cast<int>(std::lround(2 * pixelsPerPoint)), 1));
    texture_.show(result->picture);
    if (logsFrames_) fmt::print(stderr, "frame {:.4f} {}x{}\n", Window::now(), size.width, size.height);
    isAnswered_ = result->isFinal && result->moment.frame == requests_;
    if (isAnswered_ && stage_ == Stage::Sharp && tracedSamples_ == 0) sharpSeconds_ = result->seconds;
    if (!isAnswered_ || stage_ != Stage::Smooth) seconds_ = result->seconds;
}

void ViewPictures::request(const Session& session, bool isMoving) {
    const Scene& scene = session.scene();
    const Vec2 pixels = glm::max(glm::round(session.viewpoint.size * static_cast<double>(window_.scale())), 1.0);
    Camera camera = session.camera();
    if (const std::optional<Camera>& saved = scene.document->camera) {
        // An orthographic view has been moved back.
        const double range = glm::distance(session.viewpoint.camera().position, camera.target);
        camera.aperture = saved->aperture;
        camera.focus = saved->focus.value_or(range) + glm::distance(camera.position, camera.target) - range;
    }
    const Contents wanted = {scene.flat,
                             scene.code,
                             scene.environment,
                             camera,
                             {static_cast<int>(pixels.x), static_cast<int>(pixels.y)},
                             session.settings.showsGhosts,
                             session.settings.isRendered && session.inspection() == InspectionAids(),
                             session.inspection()};
    const double still = Window::now() - changedAt_;
    if (std::exchange(contents_, wanted) != wanted) {
        changedAt_ = Window::now();
        send(scene, isMoving ? Stage::Quick : Stage::Sharp,
             !isMoving && !wanted.isRendered && sharpSeconds_ < unnoticedSeconds);
    } else if (subject_ && stage_ == Stage::Quick && (!isMoving || still > pauseSeconds)) {
        send(scene, Stage::Sharp, true);
    } else if (subject_ && stage_ == Stage::Sharp && isAnswered_ && !isMoving && !wanted.isRendered &&
               still > smoothAfterSeconds) {
        send(scene, Stage::Smooth, true);
    }
    if (!subject_) return;
    if (stage_ == Stage::Quick) window_.redrawIn(changedAt_ + pauseSeconds - Window::now());
    if (stage_ == Stage::Sharp && isAnswered_ && !isMoving && !wanted.isRendered)
        window_.redrawIn(changedAt_ + smoothAfterSeconds - Window::now());
}

void ViewPictures::send(const Scene& scene, Stage stage, bool onlyRefines) {
    if (!device_) device_ = openDevice(choice_);
    if (!subject_) {
        const SceneOptions options = {.pruning = {.isEditable = true}, .refinedSamples = refinedSamples};
        subject_ = std::make_shared<Subject>(device_, std::make_unique<SceneSource>(*device_, Scene(), options));
    }
    const Size size = contents_.size;
    const int leastWidth = std::max(leastSize.width, divideRoundingUp(leastSize.height * size.width, size.height));
    const double leastShare = std::pow(static_cast<double>(leastWidth) / size.width, 2);
    const bool keepsShadows = sharpSeconds_ * leastShare < quickSeconds / 2;
    const auto prepare = [scene, contents = contents_, keepsShadows, isOnGpu = device_->info().isGpu](
                             FrameSource& frames, bool isFinal) {
        auto& source = static_cast<SceneSource&>(frames);
        source.setScene(scene, isFinal ? 1 : quickDetail);
        const bool isTraced = contents.isRendered && (isFinal || isOnGpu);
        source.setEditorView({contents.camera, isFinal || keepsShadows, contents.showsGhosts,
                              isTraced ? Method::Path : Method::Quick, contents.inspection});
    };
    stage_ = stage;
    isAnswered_ = false;
    preview_.request({.subject = subject_,
                      .moment = {.size = size, .frame = ++requests_},
                      .prepare = prepare,
                      .isMoving = stage == Stage::Quick,
                      .onlyRefines = onlyRefines,
                      .quality = {contents_.isRendered     ? refinedSamples
                                  : stage == Stage::Smooth ? smoothSamples
                                                           : 1},
                      .quickSeconds = quickSeconds,
                      .leastWidth = leastWidth});
}

std::string ViewPictures::status() const {
    if (!texture_.id()) return "Compiling";
    if (tracedSamples_ > 0)
        return fmt::format("{} × {}   {} of {} samples", texture_.size().width, texture_.size().height, tracedSamples_,
                           refinedSamples);
    return fmt::format("{} × {}   {:.0f} ms", texture_.size().width, texture_.size().height, seconds_ * 1000);
}

}  // namespace kiln::editor
