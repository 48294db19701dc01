#include "studio/editor/surface_gauge.h"

#include "scene/mesh/contour.h"
#include "studio/failure.h"

namespace kiln::editor {
namespace {

constexpr int resolution = 128;

}  // namespace

SurfaceGauge::SurfaceGauge(DeviceChoice device, std::function<void()> onResult)
    : device_(std::move(device)),
      onResult_(std::move(onResult)),
      thread_([this](const std::stop_token& stop) { serve(stop); }) {}

std::optional<scene::Vec3> SurfaceGauge::sizeOf(const scene::Scene& scene) {
    if (scene.document != requested_.document || scene.code != requested_.code) requests_.put(requested_ = scene);
    bounds_ = results_.take().value_or(bounds_);
    return bounds_.isEmpty() ? std::nullopt : std::optional(bounds_.size());
}

void SurfaceGauge::serve(const std::stop_token& stop) {
    while (const std::optional<scene::Scene> scene = requests_.await(stop)) {
        scene::Box bounds;
        // An export would fail in the same way, and says why.
        attempt([&] { bounds = boundsOf(contour(*openDevice(device_), *scene, resolution, {}, stop)); });
        results_.put(bounds);
        onResult_();
    }
}

}  // namespace kiln::editor
