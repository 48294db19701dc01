#pragma once

#include "studio/editor/gesture.h"

namespace kiln::editor {

// A click selects the shape under the pointer, and with Shift adds or drops it. A drag selects the shapes that show in
// its rectangle or have their middle there; Shift adds them and Ctrl drops them.
std::unique_ptr<Gesture> beginSelection(Session& session, const Cursor& cursor);

}  // namespace kiln::editor
