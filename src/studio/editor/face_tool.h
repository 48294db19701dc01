#pragma once

#include "studio/editor/gesture.h"

// Resizes the active shape by the faces of its bounds.
namespace kiln::editor {

// That whose knob is under the pointer or, on a box, the face itself.
std::optional<Face> faceUnder(const Session& session, const Vec2& place);
Strokes faceKnobs(const Session& session, std::optional<Face> lit);

std::unique_ptr<Gesture> beginFaceDrag(Session& session, Face face, const Cursor& cursor);

}  // namespace kiln::editor
