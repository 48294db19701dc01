#pragma once

#include "studio/editor/session.h"
#include "studio/editor/strokes.h"
#include "studio/window.h"

namespace kiln::editor {

struct Cursor {
    // In points from the view's top left.
    Vec2 place{0};
    bool hasShift = false;
    bool hasCtrl = false;

    bool snaps(const Settings& settings) const { return settings.snaps != hasCtrl; }
    bool operator==(const Cursor&) const = default;
};

// A press that strays no farther than this is a click.
inline constexpr double clickSlack = 4;

// One drag, or one command that follows the pointer. It proposes edits as it goes, and all of them are one step of
// undo.
class Gesture {
public:
    virtual ~Gesture() = default;

    virtual void move(const Cursor& cursor) = 0;
    virtual void press(const KeyPress&) {}
    virtual void finish() {}

    virtual Strokes strokes() const = 0;
    // What it has done so far.
    virtual std::string readout() const { return {}; }
};

// To a multiple of the snapping step, or else to a round number that is finer than `pixel`.
double roundedLength(double length, const Settings& settings, const Cursor& cursor, double pixel);

// How far along the line from `point` the pointer has gone between two places.
double dragAlong(const Projection& projection, const Vec3& point, const Vec3& direction, const Vec2& from,
                 const Vec2& to);
// Nothing if the plane is edge on, or behind the camera.
std::optional<Vec3> pointOnPlane(const Ray& ray, const Vec3& point, const Vec3& normal);

}  // namespace kiln::editor
