#pragma once

#include "studio/editor/gesture.h"

namespace kiln::editor {

enum class Transform { Move, Rotate, Scale };

// The axes that a transform keeps to. A rotation with all three is about the line of sight.
using Axes = std::array<bool, 3>;
inline constexpr Axes allAxes = {true, true, true};

struct Handle {
    Axes axes = allAxes;
    Strokes strokes;
};

// The gizmo on the selection. Earlier handles lie on top.
std::vector<Handle> gizmoHandles(const Session& session, Transform transform);

// Of the selection, about the mean of its origins. X, Y and Z keep it to an axis, and digits give the amount.
std::unique_ptr<Gesture> beginTransform(Session& session, Transform transform, Axes axes, const Cursor& cursor);

}  // namespace kiln::editor
