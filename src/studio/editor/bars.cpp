#include "studio/editor/bars.h"

#include <algorithm>
#include <cctype>

#include "studio/control_places.h"
#include "studio/decimal_comma.h"
#include "studio/editor/forms.h"
#include "studio/editor/menus.h"
#include "studio/editor/paint.h"
#include "studio/editor/place_tool.h"

namespace kiln::editor {
namespace {

constexpr float largestButton = 38;
constexpr float buttonGap = 3;

Strokes iconOf(Tool tool) {
    using Fill = Stroke::Fill;
    const auto square = [](const Vec2& low, double side, Fill fill) {
        return Stroke{{low, low + Vec2(side, 0), low + side, low + Vec2(0, side)}, Ink::Plain, 1.3, fill};
    };
    const auto tip = [](const Vec2& at, const Vec2& ahead) {
        const Vec2 side = {-ahead.y, ahead.x};
        return Stroke{{at - side * 2.5, at + ahead * 3.5, at + side * 2.5}, Ink::Plain, 1, Fill::Full};
    };
    if (tool == Tool::Move) {
        return {{{{-7, 0}, {7, 0}}},   {{{0, -7}, {0, 7}}}, tip({7, 0}, {1, 0}),
                tip({-7, 0}, {-1, 0}), tip({0, 7}, {0, 1}), tip({0, -7}, {0, -1})};
    }
    if (tool == Tool::Rotate) {
        Stroke arc = disc({0, 0}, 8, Ink::Plain, Fill::None);
        arc.points.resize(arc.points.size() * 7 / 8);
        return {arc, tip(arc.points.back(), {0.8, 0.6}), disc({0, 0}, 1, Ink::Plain)};
    }
    if (tool == Tool::Scale) {
        return {square({-9, -9}, 18, Fill::Faint),
                square({-9, 2}, 7, Fill::Full),
                {{{0, 0}, {4, -4}}},
                tip({3.5, -3.5}, {0.7, -0.7})};
    }
    if (tool == Tool::Ruler) {
        Strokes ruler = {{{{-11, -4}, {11, -4}, {11, 4}, {-11, 4}}, Ink::Plain, 1.3, Fill::Faint}};
        for (const double x : {-6, -2, 2, 6}) ruler.push_back({{{x, -4}, {x, 0}}, Ink::Plain, 1});
        return ruler;
    }
    return {square({-10, -7}, 14, Fill::Faint),
            {{{4, -8}, {4, 8}}, Ink::Plain, 3},
            {{{4, 0}, {8, 0}}},
            tip({8, 0}, {1, 0})};
}

Strokes iconOf(Shape shape, Ink ink) {
    if (shape == Shape::Text)
        return {{{{-7, -4}, {-7, -8}, {7, -8}, {7, -4}}, ink}, {{{0, -8}, {0, 8}}, ink}, {{{-4, 8}, {4, 8}}, ink}};
    // One unit is about 26 points.
    const Projection projection({.position = {2.6, 2.3, 4.6}, .fov = 0.38, .orthographic = true}, {1, 1});
    const double across = shape == Shape::Box                                  ? 0.62
                          : shape == Shape::Pyramid                            ? 0.72
                          : shape == Shape::Cylinder || shape == Shape::Thread ? 0.7
                                                                               : 0.86;
    Strokes strokes = wireOf(newShape(shape, across), projection, ink);
    for (Stroke& stroke : strokes) stroke.width = 1.1;
    return strokes;
}

// The icon's origin is its middle.
bool iconButton(const Strokes& icon, float side, bool isOn, const std::string& tip) {
    ImGui::PushID(tip.c_str());
    ImGui::PushStyleColor(ImGuiCol_Button, isOn ? theme::dimAccent : theme::panel);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, isOn ? theme::dimAccent : theme::hovered);
    const bool isClicked = ImGui::Button("", {largestButton, side});
    ImGui::PopStyleColor(2);
    ImGui::PopID();
    paint(icon, (placeOf(ImGui::GetItemRectMin()) + placeOf(ImGui::GetItemRectMax())) / 2.0);
    ui::tooltip(tip);
    ui::nameControl(tip.substr(0, tip.find(" (")) + " tool");
    return isClicked;
}

// Two buttons, of which the second is on while `flag` is.
void drawSwitch(const char* off, const char* on, bool& flag, std::string_view tip) {
    if (ui::toggleButton(off, !flag, tip)) flag = false;
    ui::nameControl(fmt::format("{} switch", off));
    ImGui::SameLine(0, 2);
    if (ui::toggleButton(on, flag, tip)) flag = true;
    ui::nameControl(fmt::format("{} switch", on));
    ImGui::SameLine(0, 20);
}

}  // namespace

void drawToolbar(Tools& tools, const Settings& settings) {
    constexpr std::array tips = {"Move handles (Shift+G)\nOr press G and move the pointer",
                                 "Rotate handles (Shift+R)\nOr press R and move the pointer",
                                 "Scale handles (Shift+S)\nOr press S and move the pointer",
                                 "Shape handles (Shift+F)\nDrag its faces and points, or taper, twist and bend it",
                                 "Ruler (Shift+M)"};
    const float room = (ImGui::GetWindowHeight() - 20) / (tips.size() + shapeChoices.size()) - buttonGap;
    const float side = std::clamp(std::floor(room), 24.0F, largestButton);
    auto place = [y = 0.0F, side](float gap) mutable {
        ImGui::SetCursorPos({(toolbarWidth - largestButton) / 2, y + gap});
        y += gap + side + buttonGap;
    };
    for (size_t index = 0; index < tips.size(); ++index) {
        const auto tool = static_cast<Tool>(index);
        place(0);
        if (iconButton(iconOf(tool), side, tools.tool == tool && !tools.placing, tips[index])) tools.choose(tool);
    }
    for (const ShapeChoice& choice : shapeChoices) {
        place(&choice == shapeChoices.data() ? 14 : 0);
        const bool isOn = tools.placing == choice.shape;
        const Strokes icon = iconOf(choice.shape, isOn ? Ink::Plain : settings.placesVoids ? Ink::Void : Ink::Solid);
        const std::string tip = fmt::format("{} (Shift+A, {:c})", choice.label, std::toupper(choice.key));
        if (iconButton(icon, side, isOn, tip)) tools.placing = isOn ? std::nullopt : std::optional(choice.shape);
    }
}

void drawSettingsBar(Settings& settings) {
    drawSwitch("Solid", "Void", settings.placesVoids, "Whether a new shape adds or cuts (V)");
    drawSwitch("World", "Local", settings.usesLocalAxes,
               "World or local axes, for the handles and the X, Y and Z keys (,)");
    settings.snaps ^=
        ui::toggleButton("Snap", settings.snaps,
                         "Round lengths to this step, and angles to 5° (Shift+Tab)\nHolding Ctrl does the opposite");
    ui::nameControl("Snap");
    ImGui::SameLine(0, 2);
    ImGui::SetNextItemWidth(58);
    if (double step = settings.snapStep;
        ui::withDecimalComma(
            [&] { return ImGui::InputDouble("##step", &step, 0, 0, "%g", ImGuiInputTextFlags_AutoSelectAll); }) &&
        step >= minLength)
        settings.snapStep = std::min(step, maxLength);
    ImGui::SameLine(0, 20);
    settings.showsGhosts ^=
        ui::toggleButton("Ghosts", settings.showsGhosts, "Show voids that are not selected (Alt+Z)");
    ImGui::SameLine(0, 2);
    settings.isRendered ^= ui::toggleButton("Rendered", settings.isRendered, "Path-trace the view (Z)");
}

void drawInspectionBar(Session& session) {
    Settings& settings = session.settings;
    fields::beginFrame(session.document(), session.time());
    const auto column = [](const char* id, float width, const std::function<void()>& contents) {
        ImGui::BeginChild(id, {width, 0}, false, ImGuiWindowFlags_NoScrollbar);
        contents();
        ImGui::EndChild();
        ImGui::SameLine(0, 24);
    };
    if (settings.showsSection) {
        column("axis", 190, [&] { fields::choice("Section", settings.sectionAxis, {"X", "Y", "Z"}); });
        column("offset", 170,
               [&] { fields::number("Section at", settings.sectionOffset, lengthDial(session, anyNumber)); });
    }
    if (!settings.marksThinPlaces) return;
    column("thin", 170, [&] { fields::number("Thinner than", settings.thinMillimetres, {0.01, positive, "%.2f mm"}); });
    ImGui::AlignTextToFramePadding();
    ui::label("Thin walls are red, and narrow gaps are blue", theme::faintText);
}

void drawStatusBar(const Tools& tools, const std::string& status) {
    ImGui::PushFont(theme::font(theme::Font::Small));
    const float statusStart = ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(status.c_str()).x;
    ImGui::SetCursorPosY(6);
    for (const auto& [how, what] : tools.hints()) {
        if (ImGui::GetCursorPosX() + ImGui::CalcTextSize((how + what).c_str()).x + 20 > statusStart) break;
        ui::label(how, theme::text, theme::Font::Small);
        ImGui::SameLine(0, 6);
        ui::label(what, theme::faintText, theme::Font::Small);
        ImGui::SameLine(0, 20);
    }
    ImGui::SetCursorPosX(statusStart);
    ui::label(status, theme::faintText, theme::Font::Small);
    ImGui::PopFont();
}

}  // namespace kiln::editor
