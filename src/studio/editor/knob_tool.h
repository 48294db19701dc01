#pragma once

#include "studio/editor/gesture.h"

// Handles on the active node for the points of a curve or an outline, and for its chamfer, taper, twist and bend.
namespace kiln::editor {

struct Knob {
    enum class Look { Point, Ring, Diamond };

    std::string name;
    // In the node's own space.
    Vec3 place{0};
    Look look = Look::Point;
    // Changes the node for a drag by this much in its own space. Returns what the readout says.
    std::function<std::string(Node&, const Vec3&)> drag;
    // The point of a curve that it chooses.
    std::optional<size_t> point;
};

std::optional<Knob> knobUnder(const Session& session, const Vec2& place);
// That under `pointer` is lit.
Strokes knobStrokes(const Session& session, std::optional<Vec2> pointer);

std::unique_ptr<Gesture> beginKnobDrag(Session& session, Knob knob, const Cursor& cursor);

}  // namespace kiln::editor
