#pragma once

#include "studio/editor/gesture.h"

namespace kiln::editor {

// Focuses the camera on the shape or the ground under the pointer. A camera with no lens gets one.
std::unique_ptr<Gesture> beginFocusing(Session& session, const Cursor& cursor);

}  // namespace kiln::editor
