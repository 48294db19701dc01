#pragma once

#include "studio/editor/gesture.h"

namespace kiln::editor {

// A click adds a point to the curve `drawn`, and a drag sets that point's radius. If there is no such curve, it starts
// one, and sets `drawn`.
std::unique_ptr<Gesture> beginCurvePoint(Session& session, NodeId& drawn, const Cursor& cursor);

// Where a click would add the next point.
Strokes curvePreview(Session& session, NodeId drawn, const Cursor& cursor);

}  // namespace kiln::editor
