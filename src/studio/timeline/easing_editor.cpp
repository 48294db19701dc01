#include "studio/timeline/easing_editor.h"

#include <algorithm>
#include <cmath>

#include "studio/widgets.h"

namespace kiln {

Easing asBezier(const Easing& easing) {
    // A cubic's inner control points are a third of its end slopes from its ends.
    const auto withHeights = [](double first, double second) {
        return Easing{Easing::Kind::Bezier, {0.33, first, 0.67, second}};
    };
    switch (easing.kind) {
        case Easing::Kind::Bezier: return easing;
        case Easing::Kind::Linear: return withHeights(0.33, 0.67);
        case Easing::Kind::In: return withHeights(0, 0.33);
        case Easing::Kind::Out: return withHeights(0.67, 1);
        default: return withHeights(0, 1);
    }
}

bool editEasingCurve(Easing& easing, ImVec2 size) {
    // There is room to overshoot.
    constexpr float lowest = -0.3F;
    constexpr float highest = 1.4F;
    constexpr float inset = 8;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const auto placeOf = [&](double share, double value) {
        return ImVec2(corner.x + inset + static_cast<float>(share) * (size.x - 2 * inset),
                      corner.y + size.y * (highest - std::clamp(static_cast<float>(value), lowest, highest)) /
                                     (highest - lowest));
    };
    ImGui::InvisibleButton("curve", size);
    ui::tooltip("The easing that leads to this key. Drag to bend the curve.");
    const Easing before = easing;
    const ImVec2 pointer = ImGui::GetMousePos();
    int& held = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("handle"));
    if (ImGui::IsItemActivated()) {
        const auto [x1, y1, x2, y2] = asBezier(easing).handles;
        const auto distanceTo = [&](ImVec2 place) { return std::hypot(place.x - pointer.x, place.y - pointer.y); };
        held = distanceTo(placeOf(x1, y1)) <= distanceTo(placeOf(x2, y2)) ? 0 : 2;
    }
    if (ImGui::IsItemActive()) {
        const auto hundredths = [](float number) { return std::round(number * 100.0) / 100 + 0.0; };
        easing = asBezier(easing);
        easing.handles.at(held) =
            hundredths(std::clamp((pointer.x - corner.x - inset) / (size.x - 2 * inset), 0.0F, 1.0F));
        easing.handles.at(held + 1) =
            hundredths(std::lerp(highest, lowest, std::clamp((pointer.y - corner.y) / size.y, 0.0F, 1.0F)));
    }

    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, theme::backdrop, 4);
    list.AddRect(placeOf(0, 1), placeOf(1, 0), theme::control);
    constexpr int steps = 64;
    for (int step = 0; step <= steps; ++step)
        list.PathLineTo(placeOf(1.0 * step / steps, ease(easing, 1.0 * step / steps)));
    list.PathStroke(theme::accent, 0, 2);
    for (size_t end = 0; end < 2 && easing.kind == Easing::Kind::Bezier; ++end) {
        const ImVec2 handle = placeOf(easing.handles.at(2 * end), easing.handles.at(2 * end + 1));
        list.AddLine(placeOf(static_cast<double>(end), static_cast<double>(end)), handle, theme::faintText);
        list.AddCircleFilled(handle, 4, theme::text);
    }
    return easing != before;
}

}  // namespace kiln
