#pragma once

#include "scene/view.h"

namespace kiln::editor {

using namespace scene;

// The camera that the user steers. It is no part of the document.
class Viewpoint {
public:
    const Camera& camera() const { return camera_; }
    void set(const Camera& camera);
    // The same picture, but an orthographic one is taken from far enough back to have all of `scene` before it.
    Camera cameraBefore(const Box& scene) const;

    // By a movement of the pointer.
    void orbit(const Vec2& points);
    void pan(const Vec2& points);
    // Towards the target. Each notch of the wheel is one step.
    void zoom(double steps);

    // From the given end of an axis. It is orthographic until the next orbit.
    void lookFrom(int axis, int side);
    void toggleOrthographic();
    void frame(const Box& box);

    // The length in the world of the view's height, at the target.
    double span() const;
    // That which it looks along, if there is one.
    std::optional<int> axis() const;
    // Such as "Front orthographic".
    std::string name() const;

    // Of the view, in points.
    Vec2 size{912, 650};

private:
    Camera camera_;
    bool returnsToPerspective_ = false;
};

}  // namespace kiln::editor
