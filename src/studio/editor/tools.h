#pragma once

#include "studio/editor/ruler_tool.h"
#include "studio/editor/transform_tool.h"

namespace kiln::editor {

// The handles that the selection has. The first three are as in Transform.
enum class Tool { Move, Rotate, Scale, Faces, Ruler };

// Turns the pointer's events in the view into gestures. It needs no window.
class Tools {
public:
    explicit Tools(Session& session) : session_(session) {}

    void move(const Cursor& cursor);
    void press();
    void release();
    // Returns whether the key was for the gesture or the placement under way.
    bool press(const KeyPress& key);

    void choose(Tool chosen);
    // As G, R and S do: it follows the pointer until a click.
    void startTransform(Transform transform);
    // Keeps what the gesture has done, or drops it.
    void confirm();
    void cancel();

    bool isBusy() const { return gesture_ != nullptr; }
    bool awaitsClick() const { return gesture_ && !isHeld_; }

    // `isHovered` is whether the pointer is over the view.
    Strokes strokes(bool isHovered);
    std::string readout() const;
    // Pairs of what to do and what it does, for the status bar.
    std::vector<std::pair<std::string, std::string>> hints() const;

    Tool tool = Tool::Move;
    // What the next click adds.
    std::optional<Shape> placing;
    // The next click focuses the camera.
    bool isFocusing = false;

private:
    std::vector<Handle> handles() const;
    Handle* handleUnderCursor(std::vector<Handle>& handles) const;

    Session& session_;
    Cursor cursor_;
    std::unique_ptr<Gesture> gesture_;
    // The curve that clicks are adding to.
    NodeId drawnCurve_ = 0;
    std::optional<Ruler> ruler_;
    bool isHeld_ = false;
    bool isTransforming_ = false;
    // What was proposed before the gesture began, such as a duplicate. It stays if the gesture is cancelled.
    std::optional<Draft> prelude_;
    // Where a handle was pressed, until the pointer leaves there.
    std::optional<Cursor> clickOnHandle_;
};

}  // namespace kiln::editor
