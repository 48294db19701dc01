#pragma once

#include <imgui.h>

#include "expression/easing.h"

namespace kiln {

// The curve of an easing. Dragging in it bends a Bezier, which starts as the nearest to the curve. Returns whether the
// easing has changed.
bool editEasingCurve(Easing& easing, ImVec2 size);

// With a Bezier's handles where it looks most like this easing.
Easing asBezier(const Easing& easing);

}  // namespace kiln
