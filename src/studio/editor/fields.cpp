#include "studio/editor/fields.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

#include "studio/decimal_comma.h"
#include "studio/editor/paint.h"

namespace kiln::editor::fields {
namespace {

constexpr float nameWidth = 96;
constexpr float gap = 2;

float shareOfLine(size_t parts) {
    return std::floor((ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(parts)) - gap;
}

bool dragged(double& value, const Dial& dial) {
    const Limits& limits = dial.limits;
    const bool isTiny = value != 0 && std::abs(value) < 0.001;
    double edited = value + 0.0;
    ui::withDecimalComma([&] {
        return ImGui::DragScalar("", ImGuiDataType_Double, &edited, static_cast<float>(dial.perPoint), &limits.min,
                                 &limits.max, isTiny ? "%.6f" : dial.format);
    });
    // A number is out of range on the way to being typed, as 0 is before 0.5.
    const bool isTooSmall = (limits.excludesZero || limits.min == minLength) && std::abs(edited) <= minLength;
    const bool isInRange = edited >= limits.min && edited <= limits.max;
    if (isTooSmall || !isInRange) return false;
    return std::exchange(value, edited) != edited;
}

}  // namespace

Tint::Tint(bool isOn) {
    ImGui::PushStyleColor(ImGuiCol_FrameBg, isOn ? IM_COL32(84, 66, 28, 255) : ImGui::GetColorU32(ImGuiCol_FrameBg));
}

void row(std::string_view name, std::string_view tip) {
    ImGui::AlignTextToFramePadding();
    ui::label(name, theme::faintText);
    ui::tooltip(tip);
    ImGui::SameLine(nameWidth);
    ImGui::SetNextItemWidth(-FLT_MIN);
}

bool section(const char* title, bool startsOpen) {
    ImGui::PushFont(theme::font(theme::Font::Strong));
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {3, 4});
    ImGui::PushStyleColor(ImGuiCol_Header, theme::panel);
    ImGui::PushStyleColor(ImGuiCol_HeaderHovered, theme::control);
    const bool isOpen = ImGui::CollapsingHeader(title, startsOpen ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    ImGui::PopStyleColor(2);
    ImGui::PopStyleVar();
    ImGui::PopFont();
    return isOpen;
}

bool number(const char* name, double& value, const Dial& dial, std::string_view tip) {
    row(name, tip);
    ImGui::PushID(name);
    const bool isChanged = dragged(value, dial);
    ImGui::PopID();
    return isChanged;
}

bool count(const char* name, int& value, int least, int most, std::string_view tip) {
    double edited = value;
    if (!number(name, edited, {0.1 + value / 200.0, {1.0 * least, 1.0 * most}, "%.0f"}, tip)) return false;
    value = static_cast<int>(edited);
    return true;
}

bool vector(const char* name, std::span<double> values, const Dial& dial, std::string_view tip) {
    row(name, tip);
    ImGui::PushID(name);
    const float width = shareOfLine(values.size());
    bool isChanged = false;
    for (size_t axis = 0; axis < values.size(); ++axis) {
        if (axis > 0) ImGui::SameLine(0, gap);
        ImGui::PushID(static_cast<int>(axis));
        ImGui::SetNextItemWidth(width);
        isChanged |= dragged(values[axis], dial);
        ImGui::PopID();
        const ImVec2 corner = ImGui::GetItemRectMin();
        ImGui::GetWindowDrawList()->AddRectFilled({corner.x, corner.y + 5},
                                                  {corner.x + 2, ImGui::GetItemRectMax().y - 5},
                                                  colorOf(static_cast<Ink>(axis), values.size() == 3 ? 0.8F : 0));
    }
    ImGui::PopID();
    return isChanged;
}

bool vector(const char* name, Vec3& values, const Dial& dial, std::string_view tip) {
    std::array numbers = {values.x, values.y, values.z};
    const bool isChanged = vector(name, numbers, dial, tip);
    values = {numbers[0], numbers[1], numbers[2]};
    return isChanged;
}

bool color(const char* name, scene::Color& value, float spare) {
    row(name);
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - spare);
    std::array<float, 3> shares{};
    for (size_t i = 0; i < shares.size(); ++i) shares[i] = static_cast<float>(value.channels[i]) / 255;
    ImGui::PushID(name);
    const bool isChanged = ImGui::ColorEdit3("", shares.data(),
                                             ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_PickerHueWheel |
                                                 ImGuiColorEditFlags_NoOptions | ImGuiColorEditFlags_NoLabel);
    ImGui::PopID();
    for (size_t i = 0; i < shares.size(); ++i) value.channels[i] = std::lround(std::clamp(shares[i], 0.0F, 1.0F) * 255);
    return isChanged;
}

bool flag(const char* name, bool& value, std::string_view tip) {
    row(name, tip);
    ImGui::PushID(name);
    const bool isChanged = ImGui::Checkbox("", &value);
    ImGui::PopID();
    return isChanged;
}

bool text(const char* name, std::string& value, const char* hint) {
    // Only one field is typed in at a time.
    static std::string typed;
    row(name);
    ImGui::PushID(name);
    std::string shown = value;
    if (ImGui::InputTextWithHint("", hint, &shown, ImGuiInputTextFlags_AutoSelectAll) || ImGui::IsItemActivated())
        typed = shown;
    ImGui::PopID();
    return ImGui::IsItemDeactivatedAfterEdit() && std::exchange(value, typed) != typed;
}

std::optional<int> buttons(const std::vector<std::string>& labels, const std::function<bool(int)>& isOn) {
    const float width = shareOfLine(labels.size());
    std::optional<int> clicked;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    for (int index = 0; index < std::ssize(labels); ++index) {
        if (index > 0) ImGui::SameLine(0, gap);
        ImGui::PushStyleColor(ImGuiCol_Button, isOn(index) ? theme::dimAccent : theme::control);
        ImGui::PushStyleColor(ImGuiCol_ButtonHovered, isOn(index) ? theme::dimAccent : theme::hovered);
        if (ImGui::Button(labels[index].c_str(), {width, 0})) clicked = index;
        ImGui::PopStyleColor(2);
    }
    ImGui::PopStyleVar();
    return clicked;
}

}  // namespace kiln::editor::fields
