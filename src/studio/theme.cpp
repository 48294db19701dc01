#include "studio/theme.h"

#include <array>
#include <initializer_list>

#include "studio/embedded.h"

namespace kiln::theme {
namespace {

void addFont(std::string_view file, float points, float scale) {
    // Latin, Greek and Cyrillic, then punctuation and arrows.
    static constexpr std::array<ImWchar, 11> ranges = {0x20,   0x17F,  0x370,  0x45F,  0x2010, 0x203A,
                                                       0x2190, 0x2193, 0x2212, 0x2212, 0};
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 2;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(file.data()), static_cast<int>(file.size()),
                                               points * scale, &config, ranges.data());
}

void paint(ImU32 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) ImGui::GetStyle().Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
}

}  // namespace

void install(float scale) {
    addFont(embedded::Inter_Regular_otf, 16, scale);
    addFont(embedded::Inter_SemiBold_otf, 16, scale);
    addFont(embedded::Inter_Regular_otf, 14, scale);
    addFont(embedded::JetBrainsMono_Regular_ttf, 16, scale);
    ImGui::GetIO().FontGlobalScale = 1 / scale;

    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = {14, 9};
    style.FramePadding = {9, 5};
    style.ItemSpacing = {6, 6};
    style.WindowBorderSize = style.ChildBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = style.ScrollbarRounding = style.TabRounding = 4;
    style.ScrollbarSize = 10;
    style.GrabMinSize = 8;

    paint(text, {ImGuiCol_Text});
    paint(faintText, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
    paint(panel, {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_MenuBarBg, ImGuiCol_ScrollbarBg, ImGuiCol_Tab});
    paint(control, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive,
                    ImGuiCol_TabActive});
    paint(hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
                    ImGuiCol_Border, ImGuiCol_ScrollbarGrab, ImGuiCol_TabHovered, ImGuiCol_ResizeGrip});
    paint(dimAccent, {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg,
                      ImGuiCol_PlotHistogram, ImGuiCol_SliderGrab, ImGuiCol_ResizeGripHovered});
    paint(accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_NavHighlight, ImGuiCol_DragDropTarget,
                   ImGuiCol_SeparatorHovered, ImGuiCol_SeparatorActive, ImGuiCol_ResizeGripActive});
    paint(IM_COL32(0, 0, 0, 150), {ImGuiCol_ModalWindowDimBg});
}

ImFont* font(Font which) {
    return ImGui::GetIO().Fonts->Fonts[static_cast<int>(which)];
}

}  // namespace kiln::theme
