#pragma once

#include "studio/editor/fields.h"
#include "studio/editor/session.h"

// Each draws its fields, and returns the document as the user has changed it in this frame, if they have.
namespace kiln::editor {

// These two show the active node. A change goes to every selected node.
std::optional<Document> drawNodeForm(const Session& session);
std::optional<Document> drawMaterialForm(const Session& session);
std::optional<Document> drawLightingForm(const Session& session);
// Sets `isFocusing` if the next click in the view is to focus the camera.
std::optional<Document> drawSceneForm(const Session& session, bool& isFocusing);

// The outline of an extruded or revolved shape, with points that can be dragged. Returns whether it has changed.
bool drawOutlineEditor(Node& node, const fields::Dial& dial);
// The numbers of one point of a curve.
bool drawCurveEditor(Node& node, size_t chosen, const fields::Dial& dial);

// Lengths follow a drag at about the pace of the view.
inline fields::Dial lengthDial(const Session& session, const Limits& limits) {
    return {session.viewpoint.span() / 1000, limits};
}

Document withCameraOfView(const Session& session);

}  // namespace kiln::editor
