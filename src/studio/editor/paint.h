#pragma once

#include "studio/editor/strokes.h"
#include "studio/widgets.h"

namespace kiln::editor {

ImU32 colorOf(Ink ink, float opacity = 1);

inline Vec2 placeOf(const ImVec2& point) {
    return {point.x, point.y};
}

inline ImVec2 pointOf(const Vec2& place) {
    return {static_cast<float>(place.x), static_cast<float>(place.y)};
}

// Into the current window, with their origin at `corner`.
void paint(const Strokes& strokes, const Vec2& corner);
void paintCentred(const std::string& text, const Vec2& centre, ImU32 color, theme::Font font = theme::Font::Regular);

}  // namespace kiln::editor
