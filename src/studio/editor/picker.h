#pragma once

#include <future>

#include "device/choose.h"
#include "scene/scene.h"
#include "scene/view.h"

namespace kiln::editor {

using namespace scene;

struct Hit {
    // In a cut, the void.
    NodeId node = 0;
    Vec3 point{0};
    Vec3 normal{0, 1, 0};
};

// Finds what is under the pointer, with the field that draws the picture. It opens the device for itself, so that a
// click never waits behind a frame.
class Picker {
public:
    explicit Picker(DeviceChoice device);
    ~Picker();

    // One for each pixel. A miss has no node. `section` is as in InspectionAids.
    std::vector<Hit> pick(const Scene& scene, const Projection& projection, const std::vector<Vec2>& pixels,
                          const Vec4& section);
    // The distance and the gradient, which is taken across `width`.
    Sample sample(const Scene& scene, const Vec3& point, double width);

private:
    struct Rig;

    std::vector<Sample> ask(const Scene& scene, std::span<const Probe> probes, bool areRays);

    DeviceChoice device_;
    std::future<std::unique_ptr<Rig>> warming_;
    std::unique_ptr<Rig> rig_;
};

}  // namespace kiln::editor
