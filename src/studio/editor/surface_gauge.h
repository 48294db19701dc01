#pragma once

#include <thread>

#include "device/choose.h"
#include "scene/scene.h"
#include "studio/mailbox.h"

namespace kiln::editor {

// Measures a scene's surface with a coarse mesh, on a thread of its own. The bounds of its shapes would not do, since
// voids trim it and blends swell it.
class SurfaceGauge {
public:
    // `onResult` is called on that thread.
    SurfaceGauge(DeviceChoice device, std::function<void()> onResult);

    // The size that was found last, which is of an earlier version of the scene until this one has been measured.
    // Nothing at first, or if there was no surface.
    std::optional<scene::Vec3> sizeOf(const scene::Scene& scene);

private:
    void serve(const std::stop_token& stop);

    DeviceChoice device_;
    std::function<void()> onResult_;
    scene::Scene requested_;
    scene::Box bounds_;
    Mailbox<scene::Scene> requests_;
    Mailbox<scene::Box> results_;
    std::jthread thread_;
};

}  // namespace kiln::editor
