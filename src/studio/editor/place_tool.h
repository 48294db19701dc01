#pragma once

#include "studio/editor/gesture.h"

// Puts a new shape on the surface or the ground that is under the pointer.
namespace kiln::editor {

// `across` wide at its widest, with proportions that tell it from the other shapes.
Node newShape(Shape shape, double across);

// A wire of what a click would add.
Strokes placementPreview(Session& session, Shape shape, const Cursor& cursor);

// Dragging sets its size.
std::unique_ptr<Gesture> beginPlacement(Session& session, Shape shape, const Cursor& cursor);

}  // namespace kiln::editor
