#include "studio/widgets.h"

#include <SDL_keyboard.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "core/text.h"
#include "studio/failure.h"

namespace kiln::ui {
namespace {

constexpr ImGuiWindowFlags fixedInPlace = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                          ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing;

void drawIcon(Icon icon, ImVec2 middle, ImU32 color) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const auto at = [&](float x, float y) { return ImVec2(middle.x + x, middle.y + y); };
    const auto bar = [&](float x, float width) { list.AddRectFilled(at(x, -5), at(x + width, 5), color); };
    // Anti-aliasing needs the corners in clockwise order.
    const auto arrow = [&](float base, float tip) {
        const float side = tip > base ? 5.5F : -5.5F;
        list.AddTriangleFilled(at(base, -side), at(tip, 0), at(base, side), color);
    };
    switch (icon) {
        case Icon::Play: return arrow(-4, 6);
        case Icon::Pause: bar(-4, 3); return bar(1, 3);
        case Icon::Rewind:
            bar(-7, 2);
            arrow(1, -5);
            return arrow(7, 1);
        case Icon::StepBack: bar(3, 2); return arrow(1, -6);
        case Icon::StepForward: bar(-5, 2); return arrow(-1, 6);
        case Icon::Record: return list.AddCircleFilled(middle, 5.5F, theme::error);
        case Icon::Reset:
            list.PathArcTo(middle, 5, -2.2F, 2.6F);
            list.PathStroke(color, 0, 1.5F);
            return list.AddTriangleFilled(at(-5.5F, -7), at(-0.5F, -2), at(-5.5F, -1.5F), color);
        case Icon::Sound:
        case Icon::Muted:
            list.AddRectFilled(at(-7, -2), at(-3, 2), color);
            arrow(0, -6);
            if (icon == Icon::Muted) {
                list.AddLine(at(2, -3), at(7, 2), color, 1.5F);
                return list.AddLine(at(2, 2), at(7, -3), color, 1.5F);
            }
            list.PathArcTo(at(-1, 0), 6, -0.8F, 0.8F);
            return list.PathStroke(color, 0, 1.5F);
    }
}

void showDiagnostic(const Diagnostic& diagnostic) {
    const Location& at = diagnostic.location;
    ImGui::PushTextWrapPos();
    label(diagnostic.message, diagnostic.severity == Severity::Error ? theme::error : theme::warning,
          theme::Font::Strong);
    ImGui::PopTextWrapPos();
    if (!at.file.empty()) note(at.line > 0 ? fmt::format("{}, line {}", at.file, at.line) : at.file);
    if (at.lineText.empty()) return;

    // A long line is shown from a little before its fault.
    constexpr size_t context = 50;
    const size_t column = std::min<size_t>(std::max(at.column, 1) - 1, at.lineText.size());
    const size_t first =
        std::min(column, std::max(column - std::min(column, context), at.lineText.find_first_not_of(" \t")));
    const std::string line = replaceAll(at.lineText.substr(first, 200), "\t", " ");
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    label(line, theme::text, theme::Font::Code);
    if (at.column == 0) return;
    ImGui::PushFont(theme::font(theme::Font::Code));
    const ImVec2 before = ImGui::CalcTextSize(line.c_str(), line.c_str() + (column - first));
    const ImVec2 under = {corner.x + before.x, corner.y + ImGui::GetFontSize()};
    ImGui::GetWindowDrawList()->AddRectFilled(under, {under.x + ImGui::CalcTextSize("m").x, under.y + 2}, theme::error);
    ImGui::PopFont();
}

}  // namespace

Area Area::takeTop(float height) {
    const Area strip = {corner, {size.x, height}};
    corner.y += height;
    size.y -= height;
    return strip;
}

Area Area::takeBottom(float height) {
    size.y -= height;
    return {{corner.x, corner.y + size.y}, {size.x, height}};
}

Area Area::takeLeft(float width) {
    const Area strip = {corner, {width, size.y}};
    corner.x += width;
    size.x -= width;
    return strip;
}

Area Area::takeRight(float width) {
    size.x -= width;
    return {{corner.x + size.x, corner.y}, {width, size.y}};
}

void panel(const char* id, Area area, const std::function<void()>& contents, ImGuiWindowFlags flags, ImU32 color) {
    ImGui::SetNextWindowPos(area.corner);
    ImGui::SetNextWindowSize(area.size);
    ImGui::PushStyleColor(ImGuiCol_WindowBg, color);
    const bool isVisible = ImGui::Begin(id, nullptr, fixedInPlace | ImGuiWindowFlags_NoBringToFrontOnFocus | flags);
    ImGui::PopStyleColor();
    if (isVisible) contents();
    ImGui::End();
}

void focusNextField() {
    // Dear ImGui 1.90.1 looks for the field only in the window that has the focus.
    ImGui::SetWindowFocus();
    ImGui::SetKeyboardFocusHere();
}

void label(std::string_view text, ImU32 color, theme::Font font) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::PushFont(theme::font(font));
    ImGui::TextUnformatted(text.empty() ? "" : text.data(), text.empty() ? nullptr : text.data() + text.size());
    ImGui::PopFont();
    ImGui::PopStyleColor();
}

void note(std::string_view text, ImU32 color) {
    ImGui::PushTextWrapPos();
    label(text, color, theme::Font::Small);
    ImGui::PopTextWrapPos();
}

void heading(std::string_view text) {
    ImGui::Spacing();
    label(text, theme::faintText, theme::Font::Strong);
}

void tooltip(std::string_view text) {
    if (text.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyItemActive()) return;
    ImGui::BeginTooltip();
    label(text, theme::text, theme::Font::Small);
    ImGui::EndTooltip();
}

bool iconButton(const char* id, Icon icon, std::string_view tip) {
    const float side = ImGui::GetFrameHeight();
    ImGui::PushID(id);
    const bool isClicked = ImGui::Button("", {side, side});
    ImGui::PopID();
    const ImVec2 corner = ImGui::GetItemRectMin();
    drawIcon(icon, {corner.x + side / 2, corner.y + side / 2}, ImGui::GetColorU32(ImGuiCol_Text));
    tooltip(tip);
    return isClicked;
}

void paintDiamond(ImVec2 middle, float reach, ImU32 color) {
    const auto [x, y] = std::pair(middle.x, middle.y);
    ImGui::GetWindowDrawList()->AddQuadFilled({x, y - reach}, {x + reach, y}, {x, y + reach}, {x - reach, y}, color);
}

bool keyButton(const char* id, KeyMark mark) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size = {20, ImGui::GetFrameHeight()};
    const bool isClicked = ImGui::InvisibleButton(id, size);
    const ImVec2 middle = {corner.x + size.x / 2, corner.y + size.y / 2};
    const ImU32 plain = ImGui::IsItemHovered() ? theme::text : theme::faintText;
    paintDiamond(middle, 6.5F, mark == KeyMark::NoKeys ? plain : theme::accent);
    if (mark != KeyMark::OnKey) paintDiamond(middle, 4.5F, theme::panel);
    tooltip(mark == KeyMark::OnKey ? "Remove this key" : "Set a key at this time");
    return isClicked;
}

std::optional<std::string> textField(const char* id, const char* hint, std::string text) {
    constexpr ImGuiInputTextFlags flags = ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll;
    return ImGui::InputTextWithHint(id, hint, &text, flags) ? std::optional(text) : std::nullopt;
}

std::string withDecimalPoint(const std::string& text, int components) {
    const std::string number = replaceAll(text, ",", ".");
    return components == 1 && parseNumber(trim(number)) ? number : text;
}

bool toggleButton(const char* text, bool isOn, std::string_view tip) {
    ImGui::PushStyleColor(ImGuiCol_Button, isOn ? theme::dimAccent : theme::control);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, isOn ? theme::dimAccent : theme::hovered);
    const bool isClicked = ImGui::Button(text);
    ImGui::PopStyleColor(2);
    tooltip(tip);
    return isClicked;
}

std::optional<double> slider(const char* id, double share, ImVec2 size) {
    constexpr float knob = 6;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::InvisibleButton(id, size);
    const float left = corner.x + knob;
    const float length = size.x - 2 * knob;
    const float middle = corner.y + size.y / 2;
    const float head = left + length * static_cast<float>(std::clamp(share, 0.0, 1.0));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({corner.x, middle - 2}, {corner.x + size.x, middle + 2}, theme::hovered, 2);
    list.AddRectFilled({corner.x, middle - 2}, {head, middle + 2}, theme::accent, 2);
    list.AddCircleFilled({head, middle}, ImGui::IsItemHovered() || ImGui::IsItemActive() ? knob + 1 : knob,
                         theme::text);
    if (!ImGui::IsItemActive()) return std::nullopt;
    return std::clamp((ImGui::GetMousePos().x - left) / length, 0.0F, 1.0F);
}

bool picker(const char* id, const std::vector<std::string>& choices, std::string& chosen, float width) {
    ImGui::SetNextItemWidth(width);
    if (!ImGui::BeginCombo(id, chosen.c_str(), ImGuiComboFlags_HeightLarge)) return false;
    const std::string before = chosen;
    for (const std::string& choice : choices) {
        if (ImGui::Selectable(choice.c_str(), choice == before)) chosen = choice;
    }
    ImGui::EndCombo();
    return chosen != before;
}

void showDiagnostics(const std::vector<Diagnostic>& diagnostics, Area area) {
    constexpr float margin = 12;
    constexpr size_t most = 3;
    if (diagnostics.empty()) return;
    const float width = area.size.x - 2 * margin;
    ImGui::SetNextWindowPos({area.corner.x + margin, area.end().y - margin}, ImGuiCond_Always, {0, 1});
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, area.size.y * 0.6F});
    ImGui::SetNextWindowBgAlpha(0.94F);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 6);
    if (ImGui::Begin("diagnostics", nullptr, fixedInPlace | ImGuiWindowFlags_AlwaysAutoResize)) {
        for (size_t i = 0; i < std::min(diagnostics.size(), most); ++i) {
            if (i > 0) ImGui::Separator();
            showDiagnostic(diagnostics[i]);
        }
        if (diagnostics.size() > most) note(fmt::format("and {} more, in the terminal", diagnostics.size() - most));
    }
    ImGui::End();
    ImGui::PopStyleVar();
}

std::string Shortcut::keys() const {
    const auto held = [&](int modifier, const char* name) { return (modifiers & modifier) != 0 ? name : ""; };
    return fmt::format("{}{}{}{}", held(KMOD_CTRL, "Ctrl+"), held(KMOD_ALT, "Alt+"), held(KMOD_SHIFT, "Shift+"),
                       SDL_GetKeyName(key));
}

bool runShortcut(const std::vector<Shortcut>& shortcuts, const KeyPress& press) {
    if (!press.isDown || ImGui::GetIO().WantTextInput) return false;
    const auto match = std::ranges::find_if(shortcuts, [&](const Shortcut& shortcut) {
        return shortcut.key == press.key && shortcut.modifiers == press.modifiers;
    });
    if (match == shortcuts.end()) return false;
    if (match->repeats || !press.isRepeat) match->act();
    return true;
}

void listShortcuts(const std::vector<Shortcut>& shortcuts,
                   const std::vector<std::pair<std::string, std::string>>& gestures) {
    if (!ImGui::BeginTable("shortcuts", 2, ImGuiTableFlags_SizingFixedFit)) return;
    const auto row = [](const std::string& how, const std::string& what) {
        ImGui::TableNextColumn();
        label(how + "   ", theme::accent);
        ImGui::TableNextColumn();
        label(what);
    };
    for (const Shortcut& shortcut : shortcuts) row(shortcut.keys(), shortcut.description);
    for (const auto& [how, what] : gestures) row(how, what);
    ImGui::EndTable();
}

void Toast::say(std::string text, ImU32 color) {
    text_ = std::move(text);
    color_ = color;
    // Time to read it.
    until_ = Window::now() + 2 + static_cast<double>(text_.size()) / 25;
}

void Toast::sayIfFails(const std::function<void()>& action) {
    const Failure failure = attempt(action);
    if (!failure.diagnostics.empty()) say(failure.diagnostics.front().message, theme::error);
}

void Toast::draw(Window& window, Area area) const {
    if (Window::now() >= until_) return;
    window.redrawIn(until_ - Window::now());
    const float wrap = area.size.x - 80;
    const ImVec2 size = ImGui::CalcTextSize(text_.c_str(), nullptr, false, wrap);
    const ImVec2 corner = {area.corner.x + (area.size.x - size.x) / 2, area.corner.y + 22};
    ImDrawList& list = *ImGui::GetForegroundDrawList();
    list.AddRectFilled({corner.x - 14, corner.y - 8}, {corner.x + size.x + 14, corner.y + size.y + 8}, theme::control,
                       6);
    list.AddText(nullptr, 0, corner, color_, text_.c_str(), nullptr, wrap);
}

}  // namespace kiln::ui
