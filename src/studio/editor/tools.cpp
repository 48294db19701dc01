#include "studio/editor/tools.h"

#include "studio/editor/curve_tool.h"
#include "studio/editor/face_tool.h"
#include "studio/editor/focus_tool.h"
#include "studio/editor/knob_tool.h"
#include "studio/editor/place_tool.h"
#include "studio/editor/select_tool.h"

namespace kiln::editor {
namespace {

// In points.
constexpr double handleReach = 7;

}  // namespace

void Tools::move(const Cursor& cursor) {
    if (placing != Shape::Curve && !gesture_) drawnCurve_ = 0;
    if (std::exchange(cursor_, cursor) == cursor || !gesture_) return;
    if (clickOnHandle_ && glm::distance(clickOnHandle_->place, cursor.place) < clickSlack / 2) return;
    clickOnHandle_.reset();
    gesture_->move(cursor);
}

void Tools::press() {
    if (gesture_) return confirm();
    session_.commit();
    std::vector<Handle> all = handles();
    const Handle* handle = handleUnderCursor(all);
    const std::optional<Face> face = tool == Tool::Faces ? faceUnder(session_, cursor_.place) : std::nullopt;
    isTransforming_ = handle != nullptr;
    isHeld_ = true;
    if (std::exchange(isFocusing, false)) {
        isTransforming_ = false;
        session_.settings.isRendered = true;
        gesture_ = beginFocusing(session_, cursor_);
    } else if (placing) {
        gesture_ = placing == Shape::Curve ? beginCurvePoint(session_, drawnCurve_, cursor_)
                                           : beginPlacement(session_, *placing, cursor_);
    } else if (tool == Tool::Ruler) {
        gesture_ = beginMeasuring(session_, ruler_, cursor_);
    } else if (std::optional<Knob> knob = tool == Tool::Faces ? knobUnder(session_, cursor_.place) : std::nullopt) {
        gesture_ = beginKnobDrag(session_, std::move(*knob), cursor_);
    } else if (handle || face) {
        gesture_ = handle ? beginTransform(session_, static_cast<Transform>(tool), handle->axes, cursor_)
                          : beginFaceDrag(session_, *face, cursor_);
        clickOnHandle_ = cursor_;
    } else {
        gesture_ = beginSelection(session_, cursor_);
    }
}

void Tools::release() {
    if (!gesture_ || !isHeld_) return;
    // A handle that is clicked and not dragged lets the click through to what is behind it.
    if (clickOnHandle_ && !session_.history().hasProposal()) gesture_ = beginSelection(session_, *clickOnHandle_);
    confirm();
}

bool Tools::press(const KeyPress& key) {
    const bool stopsPlacing =
        ((placing || isFocusing) && key.key == SDLK_ESCAPE) || (drawnCurve_ != 0 && key.key == SDLK_RETURN);
    if (!gesture_ && !stopsPlacing) return false;
    if (!key.isDown) return true;
    if (key.key == SDLK_ESCAPE) {
        cancel();
    } else if (key.key == SDLK_RETURN || key.key == SDLK_KP_ENTER || key.key == SDLK_SPACE) {
        confirm();
        placing.reset();
    } else {
        gesture_->press(key);
    }
    return true;
}

void Tools::choose(Tool chosen) {
    tool = chosen;
    placing.reset();
}

void Tools::startTransform(Transform transform) {
    if (session_.history().hasProposal()) prelude_ = {session_.document(), session_.selection()};
    placing.reset();
    isHeld_ = false;
    isTransforming_ = true;
    gesture_ = beginTransform(session_, transform, allAxes, cursor_);
    gesture_->move(cursor_);
}

void Tools::confirm() {
    const std::unique_ptr<Gesture> gesture = std::move(gesture_);
    prelude_.reset();
    clickOnHandle_.reset();
    if (!cursor_.hasShift && placing != Shape::Curve) placing.reset();
    if (gesture) gesture->finish();
    session_.commit();
}

void Tools::cancel() {
    clickOnHandle_.reset();
    placing.reset();
    isFocusing = false;
    if (std::exchange(gesture_, nullptr)) session_.cancel();
    if (prelude_) session_.apply(*std::exchange(prelude_, std::nullopt));
}

std::vector<Handle> Tools::handles() const {
    return placing || tool >= Tool::Faces ? std::vector<Handle>()
                                          : gizmoHandles(session_, static_cast<Transform>(tool));
}

Handle* Tools::handleUnderCursor(std::vector<Handle>& handles) const {
    Handle* found = nullptr;
    double nearest = handleReach;
    for (Handle& handle : handles) {
        for (const Stroke& stroke : handle.strokes) {
            const double distance = stroke.distanceTo(cursor_.place);
            if (distance < nearest) found = &handle;
            nearest = std::min(nearest, distance);
        }
    }
    return found;
}

Strokes Tools::strokes(bool isHovered) {
    // A press that may still be a click changes nothing on the screen.
    if (Strokes own = gesture_ && !clickOnHandle_ ? gesture_->strokes() : Strokes(); !own.empty()) return own;
    if (gesture_ && isTransforming_ && !clickOnHandle_) return {};
    if (isFocusing) return isHovered ? Strokes{disc(cursor_.place, 9, Ink::Plain, Stroke::Fill::None)} : Strokes();
    if (placing == Shape::Curve) return isHovered ? curvePreview(session_, drawnCurve_, cursor_) : Strokes();
    if (placing) return isHovered ? placementPreview(session_, *placing, cursor_) : Strokes();
    if (tool == Tool::Ruler) return ruler_ ? ruler_->strokes(session_.projection()) : Strokes();
    if (tool == Tool::Faces) {
        const bool isOnKnob = isHovered && knobUnder(session_, cursor_.place);
        Strokes all = faceKnobs(session_, isHovered && !isOnKnob ? faceUnder(session_, cursor_.place) : std::nullopt);
        std::ranges::copy(knobStrokes(session_, isOnKnob ? std::optional(cursor_.place) : std::nullopt),
                          std::back_inserter(all));
        return all;
    }
    std::vector<Handle> all = handles();
    const Handle* lit = isHovered ? handleUnderCursor(all) : nullptr;
    Strokes strokes;
    for (auto handle = all.rbegin(); handle != all.rend(); ++handle) {
        for (const Stroke& stroke : handle->strokes) strokes.emplace_back(stroke).isLit = &*handle == lit;
    }
    return strokes;
}

std::string Tools::readout() const {
    if (gesture_) return gesture_->readout();
    if (tool == Tool::Ruler && ruler_) return ruler_->readout(session_.document().unit);
    const std::optional<Knob> knob =
        tool == Tool::Faces && !placing ? knobUnder(session_, cursor_.place) : std::nullopt;
    return knob ? knob->name : "";
}

std::vector<std::pair<std::string, std::string>> Tools::hints() const {
    const std::string snap = session_.settings.snaps ? "No snapping" : "Snap";
    if (gesture_ && isTransforming_) {
        return {{"X Y Z", "Axis"},   {"Shift+X Y Z", "Plane"}, {"0-9", "Amount"}, {"Ctrl", snap},
                {"Shift", "Slowly"}, {"Enter", "Confirm"},     {"Esc", "Cancel"}};
    }
    if (isFocusing) return {{"Click", "Focus there"}, {"Esc", "Cancel"}};
    if (placing == Shape::Curve)
        return {{"Click", "Add a point"}, {"Drag", "Set its radius"}, {"Ctrl", snap}, {"Enter", "Finish"}};
    if (tool == Tool::Ruler && !placing) return {{"Drag", "Measure"}, {"C", "Section"}, {"Shift+G", "Back to moving"}};
    if (placing) {
        return {
            {"Click", fmt::format("Add a {} {}", session_.settings.placesVoids ? "void" : "solid", nameOf(*placing))},
            {"Drag", "Size it"},
            {"V", "Solid or void"},
            {"Ctrl", snap},
            {"Shift", "Keep adding"},
            {"Esc", "Cancel"}};
    }
    std::vector<std::pair<std::string, std::string>> hints = {
        {"Right drag", "Orbit"}, {"Shift+right drag", "Pan"}, {"Wheel", "Zoom"}, {"Shift+A", "Add"}};
    if (!session_.selection().empty())
        hints.insert(hints.end(),
                     {{"G", "Move"}, {"R", "Rotate"}, {"S", "Scale"}, {"V", "Solid or void"}, {"X", "Delete"}});
    return hints;
}

}  // namespace kiln::editor
