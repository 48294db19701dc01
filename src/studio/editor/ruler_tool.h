#pragma once

#include "studio/editor/gesture.h"

namespace kiln::editor {

// A length between two points of the world.
struct Ruler {
    Vec3 from{0};
    Vec3 to{0};

    Strokes strokes(const Projection& projection) const;
    // As in "2.5 mm   (2, 1.5, 0)".
    std::string readout(Unit unit) const;
};

// Each end is on the surface under the pointer. In a section or an axis view it stays in that plane, and snaps to an
// edge that is near.
std::unique_ptr<Gesture> beginMeasuring(Session& session, std::optional<Ruler>& ruler, const Cursor& cursor);

}  // namespace kiln::editor
