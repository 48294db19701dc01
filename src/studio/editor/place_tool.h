#pragma once

#include "studio/editor/gesture.h"

// Puts a new shape on the surface or the ground that is under the pointer.
namespace kiln::editor {

// `across` wide at its widest, with proportions that tell it from the other shapes.
Node newShape(Shape shape, double across);

// A round number, about a quarter of the view.
double sizeToSuit(const Viewpoint& viewpoint);
// On the ground. A view from the side has the plane through the origin instead.
Hit groundUnder(const Session& session, const Vec2& place);

// A wire of what a click would add.
Strokes placementPreview(Session& session, Shape shape, const Cursor& cursor);

// Puts a node, whose numbers are in the world, where it belongs in the list. `under` is the shape that it stands on.
Draft withPlaced(const Session& session, Node node, NodeId under);

// Dragging sets its size.
std::unique_ptr<Gesture> beginPlacement(Session& session, Shape shape, const Cursor& cursor);

}  // namespace kiln::editor
