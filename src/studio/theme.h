#pragma once

#include <imgui.h>

// Warm greys and one accent, so that the picture has the colour.
namespace kiln::theme {

inline constexpr ImU32 backdrop = IM_COL32(14, 13, 13, 255);
inline constexpr ImU32 panel = IM_COL32(28, 26, 25, 255);
inline constexpr ImU32 control = IM_COL32(44, 41, 39, 255);
inline constexpr ImU32 hovered = IM_COL32(60, 56, 53, 255);
inline constexpr ImU32 text = IM_COL32(235, 229, 222, 255);
inline constexpr ImU32 faintText = IM_COL32(158, 150, 143, 255);
inline constexpr ImU32 accent = IM_COL32(240, 138, 60, 255);
inline constexpr ImU32 dimAccent = IM_COL32(112, 68, 38, 255);
inline constexpr ImU32 error = IM_COL32(255, 116, 104, 255);
inline constexpr ImU32 warning = IM_COL32(232, 196, 104, 255);

inline constexpr float barHeight = 44;
inline constexpr float sidePanelWidth = 320;

enum class Font { Regular, Strong, Small, Code };

// Styles the current ImGui context, with letters drawn at `scale` pixels to a point.
void install(float scale);

ImFont* font(Font which);

}  // namespace kiln::theme
