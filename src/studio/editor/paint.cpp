#include "studio/editor/paint.h"

namespace kiln::editor {

ImU32 colorOf(Ink ink, float opacity) {
    constexpr std::array<ImU32, 6> colors = {IM_COL32(245, 84, 92, 255),
                                             IM_COL32(140, 210, 70, 255),
                                             IM_COL32(74, 148, 250, 255),
                                             theme::text,
                                             theme::accent,
                                             IM_COL32(120, 196, 255, 255)};
    return (colors[static_cast<size_t>(ink)] & ~IM_COL32_A_MASK) | static_cast<ImU32>(opacity * 255)
                                                                       << IM_COL32_A_SHIFT;
}

void paint(const Strokes& strokes, const Vec2& corner) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (const Stroke& stroke : strokes) {
        std::vector<ImVec2> points;
        points.reserve(stroke.points.size());
        for (const Vec2& place : stroke.points) points.push_back(pointOf(corner + place));
        const auto count = static_cast<int>(points.size());
        const Ink ink = stroke.isLit ? Ink::Plain : stroke.ink;
        const bool isFilled = stroke.fill != Stroke::Fill::None;
        const float faint = stroke.isLit ? 0.6F : stroke.ink == Ink::Plain ? 0.12F : 0.35F;
        if (isFilled)
            list.AddConvexPolyFilled(points.data(), count, colorOf(ink, stroke.fill == Stroke::Fill::Full ? 1 : faint));
        list.AddPolyline(points.data(), count, colorOf(ink), isFilled ? ImDrawFlags_Closed : 0,
                         static_cast<float>(stroke.width) + (stroke.isLit ? 0.5F : 0));
    }
}

void paintCentred(const std::string& text, const Vec2& centre, ImU32 color, theme::Font font) {
    ImGui::PushFont(theme::font(font));
    const Vec2 size = placeOf(ImGui::CalcTextSize(text.c_str()));
    ImGui::GetWindowDrawList()->AddText(pointOf(glm::round(centre - size / 2.0)), color, text.c_str());
    ImGui::PopFont();
}

}  // namespace kiln::editor
