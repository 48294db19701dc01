#include "studio/editor/fields.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

#include "expression/key_edits.h"
#include "scene/key_numbers.h"
#include "studio/control_places.h"
#include "studio/editor/paint.h"
#include "studio/editor/typed_number.h"
#include "studio/failure.h"

namespace kiln::editor::fields {
namespace {

constexpr float nameWidth = 96;
constexpr float gap = 2;

float shareOfLine(size_t parts) {
    return std::floor((ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(parts)) - gap;
}

// Only one field is typed in at a time.
struct FormState {
    const Document* document = nullptr;
    double time = 0;
    Binding next;
    std::optional<Typed> typed;
    ImGuiID typingIn = 0;
    // The frame in which it was asked for, since the keyboard comes to it a little later.
    int typingSince = 0;
    bool wantsKeyboard = false;
    // After Tab, the next number is typed in.
    bool passesOn = false;
    std::string text;
};

FormState& formState() {
    static FormState state;
    return state;
}

const Formula* formulaOf(const Binding& binding, int lane) {
    return binding.formulas ? findFormula(*binding.formulas, binding.key, binding.first + lane) : nullptr;
}

void pushTint(bool isOn) {
    ImGui::PushStyleColor(ImGuiCol_FrameBg, isOn ? IM_COL32(84, 66, 28, 255) : ImGui::GetColorU32(ImGuiCol_FrameBg));
}

void attemptTyped(const std::function<void()>& work) {
    if (Failure failure = attempt(work)) formState().typed = {.errors = std::move(failure.diagnostics)};
}

// `held` is the formula that the field has, unless that is keys, which a typed number adds to.
void acceptTyped(double& value, const Dial& dial, const Binding& binding, int lane, const Formula* held) {
    FormState& state = formState();
    Formula formula = held ? *held : Formula{binding.key, binding.first + lane};
    const TypedNumber typed = readTypedNumber(state.text, formula.count, binding.first + lane - formula.first,
                                              dial.limits, *state.document, state.time);
    if (!held) value = typed.value;
    if (!binding.formulas || (!held && !typed.expression)) return;
    formula.text = state.text;
    formula.expression = typed.expression ? typed.expression : std::make_shared<const Expression>(typed.value);
    state.typed = {binding.owner, formula};
}

void drawNumber(double& value, const Dial& dial, const Binding& binding, int lane) {
    FormState& state = formState();
    const Formula* formula = formulaOf(binding, lane);
    const Formula* held =
        formula && findEditableKeys(*formula->expression) != formula->expression.get() ? formula : nullptr;
    const std::string shown = held ? held->text : fmt::format("{:.9g}", value + 0.0);
    const ImGuiID id = ImGui::GetID("typed");
    const auto startTyping = [&] {
        state.typingIn = id;
        state.wantsKeyboard = true;
        state.text = shown;
    };
    if (std::exchange(state.passesOn, false)) startTyping();
    pushTint(formula != nullptr);
    if (state.typingIn == id) {
        if (std::exchange(state.wantsKeyboard, false)) {
            ui::focusNextField();
            state.typingSince = ImGui::GetFrameCount();
        }
        ImGui::InputText("##typed", &state.text, ImGuiInputTextFlags_AutoSelectAll);
        if (ImGui::IsItemDeactivated() || (!ImGui::IsItemActive() && ImGui::GetFrameCount() > state.typingSince + 3)) {
            state.typingIn = 0;
            state.passesOn = ImGui::IsKeyDown(ImGui::GetKeyIndex(ImGuiKey_Tab)) ||
                             ImGui::IsKeyReleased(ImGui::GetKeyIndex(ImGuiKey_Tab));
            if (state.text != shown) attemptTyped([&] { acceptTyped(value, dial, binding, lane, held); });
        }
    } else {
        const Limits& limits = dial.limits;
        double edited = value + 0.0;
        ImGui::DragScalar("", ImGuiDataType_Double, &edited, static_cast<float>(dial.perPoint), &limits.min,
                          &limits.max, value != 0 && std::abs(value) < 0.001 ? "%.6f" : dial.format,
                          ImGuiSliderFlags_NoInput);
        if (std::abs(edited) > minLength || (!limits.excludesZero && limits.min != minLength)) value = edited;
        if (held) ui::tooltip(held->text);
        const ImGuiIO& io = ImGui::GetIO();
        if (ImGui::IsItemDeactivated() && io.MouseDragMaxDistanceSqr[0] < std::pow(io.MouseDragThreshold / 2, 2))
            startTyping();
    }
    ImGui::PopStyleColor();
}

}  // namespace

void bindNext(Owner owner, const Formulas& formulas, std::string key, int first) {
    formState().next = {owner, &formulas, std::move(key), first};
}

void beginFrame(const Document& document, double time) {
    formState().document = &document;
    formState().time = time;
    formState().passesOn = false;
}

std::optional<Typed> takeTyped() {
    return std::exchange(formState().typed, std::nullopt);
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
    ui::nameControl(fmt::format("{} section", title));
    ImGui::PopStyleColor(2);
    ImGui::PopStyleVar();
    ImGui::PopFont();
    return isOpen;
}

bool number(const char* name, double& value, const Dial& dial, std::string_view tip) {
    return vector(name, std::span(&value, 1), dial, tip);
}

bool count(const char* name, int& value, int least, int most, std::string_view tip) {
    double edited = value;
    if (!number(name, edited, {0.1 + value / 200.0, {1.0 * least, 1.0 * most}, "%.0f"}, tip)) return false;
    value = static_cast<int>(std::lround(edited));
    return true;
}

bool vector(const char* name, std::span<double> values, const Dial& dial, std::string_view tip) {
    row(name, tip);
    ImGui::PushID(name);
    const float width = shareOfLine(values.size());
    const Binding binding = std::exchange(formState().next, {});
    bool isChanged = false;
    for (size_t axis = 0; axis < values.size(); ++axis) {
        if (axis > 0) ImGui::SameLine(0, gap);
        ImGui::PushID(static_cast<int>(axis));
        ImGui::SetNextItemWidth(width);
        const double before = values[axis];
        drawNumber(values[axis], dial, binding, static_cast<int>(axis));
        isChanged |= values[axis] != before;
        ui::nameControl(values.size() == 1 ? name : fmt::format("{} {}", name, "xyzw"[axis]));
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
    const scene::Color before = value;
    const auto [red, green, blue] = value.channels;
    std::string code = fmt::format("#{:02x}{:02x}{:02x}", red, green, blue);
    pushTint(formulaOf(std::exchange(formState().next, {}), 0) != nullptr);
    const bool isTyped = text(name, code, "", spare + ImGui::GetFrameHeight() + gap);
    ImGui::PopStyleColor();
    std::array<float, 3> shares{};
    for (size_t i = 0; i < shares.size(); ++i) shares[i] = static_cast<float>(value.channels[i]) / 255;
    ImGui::SameLine(0, gap);
    ImGui::PushID(name);
    ImGui::ColorEdit3("##picker", shares.data(),
                      ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_PickerHueWheel |
                          ImGuiColorEditFlags_NoOptions | ImGuiColorEditFlags_NoLabel);
    ImGui::PopID();
    for (size_t i = 0; i < shares.size(); ++i) value.channels[i] = std::lround(std::clamp(shares[i], 0.0F, 1.0F) * 255);
    if (isTyped) attemptTyped([&] { value = readTypedColor(code); });
    return value != before;
}

bool flag(const char* name, bool& value, std::string_view tip) {
    row(name, tip);
    ImGui::PushID(name);
    const bool isChanged = ImGui::Checkbox("", &value);
    ui::nameControl(name);
    ImGui::PopID();
    return isChanged;
}

bool text(const char* name, std::string& value, const char* hint, float spare) {
    // Only one field is typed in at a time.
    static std::string typed;
    row(name);
    ImGui::PushID(name);
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - spare);
    std::string shown = value;
    if (ImGui::InputTextWithHint("", hint, &shown, ImGuiInputTextFlags_AutoSelectAll) || ImGui::IsItemActivated())
        typed = shown;
    ui::nameControl(name);
    ImGui::PopID();
    return ImGui::IsItemDeactivatedAfterEdit() && std::exchange(value, typed) != typed;
}

std::optional<int> buttons(const std::vector<std::string>& labels, const std::function<bool(int)>& isOn,
                           std::string_view group) {
    // They share what their labels leave of the line.
    float padding = shareOfLine(labels.size());
    for (const std::string& label : labels)
        padding -= ImGui::CalcTextSize(label.c_str()).x / static_cast<float>(labels.size());
    std::optional<int> clicked;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    for (int index = 0; index < std::ssize(labels); ++index) {
        if (index > 0) ImGui::SameLine(0, gap);
        ImGui::PushStyleColor(ImGuiCol_Button, isOn(index) ? theme::dimAccent : theme::control);
        ImGui::PushStyleColor(ImGuiCol_ButtonHovered, isOn(index) ? theme::dimAccent : theme::hovered);
        if (ImGui::Button(labels[index].c_str(),
                          {std::round(ImGui::CalcTextSize(labels[index].c_str()).x + padding), 0}))
            clicked = index;
        ui::nameControl(group.empty() ? labels[index] : fmt::format("{} {}", group, labels[index]));
        ImGui::PopStyleColor(2);
    }
    ImGui::PopStyleVar();
    return clicked;
}

bool button(const std::string& label) {
    return buttons({label}, [](int) { return false; }).has_value();
}

}  // namespace kiln::editor::fields
