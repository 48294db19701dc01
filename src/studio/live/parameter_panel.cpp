#include "studio/live/parameter_panel.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "expression/evaluate.h"
#include "expression/key_edits.h"
#include "program/chain.h"
#include "studio/decimal_comma.h"
#include "studio/timeline/parameter_keys.h"

namespace kiln {
namespace {

constexpr float valueFieldWidth = 120;

// Enough for about a thousand steps.
int decimalsFor(const Parameter& parameter, double span) {
    if (parameter.type.scalar != Scalar::Float && parameter.type.scalar != Scalar::Double) return 0;
    return span > 0 ? std::clamp(3 - static_cast<int>(std::floor(std::log10(span * 3))), 0, 12) : 3;
}

bool slideNumbers(const Parameter& parameter, Numbers& numbers) {
    const auto [min, max] = *parameter.range;
    const double steps = std::pow(10, decimalsFor(parameter, max - min));
    bool isChanged = false;
    for (double& number : numbers) {
        ImGui::PushID(static_cast<int>(&number - numbers.data()));
        const double share = max > min ? (number - min) / (max - min) : 0;
        if (const auto held = ui::slider("slider", share, {ImGui::GetContentRegionAvail().x, 16})) {
            number = std::clamp(std::round(std::lerp(min, max, *held) * steps) / steps, min, max);
            isChanged = true;
        }
        ImGui::PopID();
    }
    return isChanged;
}

bool editNumbers(const Parameter& parameter, Numbers& numbers) {
    if (parameter.range) return slideNumbers(parameter, numbers);
    const double zero = 0;
    const double magnitude = std::max(std::abs(numbers[0]), 1.0);
    const int decimals = decimalsFor(parameter, magnitude);
    const bool isChanged = ui::withDecimalComma([&] {
        return ImGui::DragScalarN("", ImGuiDataType_Double, numbers.data(), static_cast<int>(numbers.size()),
                                  static_cast<float>(std::max(magnitude / 200, decimals == 0 ? 0.1 : 0)),
                                  parameter.type.scalar == Scalar::Uint ? &zero : nullptr, nullptr,
                                  fmt::format("%.{}f", decimals).c_str());
    });
    ui::tooltip("Drag sideways");
    return isChanged;
}

bool editColor(const Parameter& parameter, Numbers& numbers) {
    std::array<float, 4> color = {0, 0, 0, 1};
    std::ranges::copy(numbers, color.begin());
    const bool isPremultiplied = parameter.isPremultiplied && numbers.size() == 4;
    for (size_t i = 0; i < 3 && isPremultiplied && color[3] > 0; ++i) color[i] /= color[3];
    const ImGuiColorEditFlags flags =
        ImGuiColorEditFlags_NoOptions | ImGuiColorEditFlags_NoLabel |
        (numbers.size() == 4 ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha);
    if (ImGui::ColorButton("", {color[0], color[1], color[2], color[3]},
                           ImGuiColorEditFlags_AlphaPreviewHalf | ImGuiColorEditFlags_NoTooltip,
                           {ImGui::CalcItemWidth(), 0})) {
        ImGui::OpenPopup("picker");
    }
    if (!ImGui::BeginPopup("picker")) return false;
    const bool isChanged = ImGui::ColorPicker4("", color.data(), flags | ImGuiColorEditFlags_NoSidePreview);
    ImGui::EndPopup();
    for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = std::round(color[i] * 255) / 255.0;
    for (size_t i = 0; i < 3 && isPremultiplied; ++i) numbers[i] *= numbers[3];
    return isChanged;
}

bool editChoice(const std::vector<MenuItem>& menu, double& number) {
    std::vector<std::string> labels(menu.size());
    std::ranges::transform(menu, labels.begin(), &MenuItem::label);
    const auto present = std::ranges::find(menu, number, &MenuItem::value);
    std::string chosen = present == menu.end() ? "" : present->label;
    if (!ui::picker("##menu", labels, chosen, -FLT_MIN)) return false;
    number = std::ranges::find(menu, chosen, &MenuItem::label)->value;
    return true;
}

// Returns whether the numbers have changed.
bool drawHandle(const Parameter& parameter, Numbers& numbers) {
    if (numbers.size() > 4 || parameter.type.arrayLength > 0) return false;
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (!parameter.menu.empty() && numbers.size() == 1) return editChoice(parameter.menu, numbers[0]);
    if (parameter.type.scalar != Scalar::Bool || numbers.size() != 1)
        return parameter.isColor && numbers.size() >= 3 ? editColor(parameter, numbers)
                                                        : editNumbers(parameter, numbers);
    const bool isOn = numbers[0] >= 1;
    numbers[0] = isOn ? 0 : 1;
    return ui::toggleButton(isOn ? "On###toggle" : "Off###toggle", isOn);
}

class ParameterRow {
public:
    ParameterRow(Parameter parameter, LiveSession& session, ui::Toast& toast)
        : parameter_(std::move(parameter)),
          session_(session),
          toast_(toast),
          slider_(sliderAt(session.automation.asPlayed(parameter_), session.transport.time)) {}

    void draw(Controllers& controllers) {
        const std::string& name = parameter_.name;
        const bool isAdjusted = session_.adjustments.isAdjusted(name);
        const float right = ImGui::GetContentRegionMax().x - ImGui::GetFrameHeight();
        ImGui::AlignTextToFramePadding();
        ui::label(std::string(nameInStage(name, parameter_.stage)), isAdjusted ? theme::accent : theme::text,
                  theme::Font::Strong);
        ui::tooltip(typeName(parameter_.type) + "; right-click for MIDI");
        const float fieldStart = std::max(right - valueFieldWidth, ImGui::GetItemRectSize().x + 44);
        drawMenu(controllers);
        if (slider_ && !parameter_.isResizable) {
            ImGui::SameLine(fieldStart - 22);
            drawKeyButton();
        }
        ImGui::SameLine(fieldStart);
        ImGui::SetNextItemWidth(std::max(right - fieldStart - 4, 1.0F));
        drawValueField();
        ImGui::SameLine(right);
        ImGui::BeginDisabled(!isAdjusted);
        if (ui::iconButton("reset", ui::Icon::Reset, "Back to the file's value")) session_.adjustments.reset(name);
        ImGui::EndDisabled();

        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {6, 3});
        if (Numbers numbers = slider_.value_or(Numbers()); slider_ && drawHandle(parameter_, numbers))
            attempt([&] { session_.automation.move(name, numbers); });
        if (parameter_.animation) drawExpressionField();
        if (!parameter_.description.empty()) ui::note(parameter_.description);
        if (controllers.learning() == name) {
            ui::note("Move a MIDI control, or press Escape", theme::warning);
        } else if (parameter_.midi) {
            ui::note(fmt::format("MIDI control {}", parameter_.midi->controller));
        }
        ImGui::PopStyleVar();
        ImGui::Dummy({0, 1});
    }

private:
    void drawMenu(Controllers& controllers) {
        if (!ImGui::BeginPopupContextItem("menu")) return;
        if (ImGui::MenuItem("Learn a MIDI control")) toast_.sayIfFails([&] { controllers.learn(parameter_.name); });
        if (ImGui::MenuItem("Forget its MIDI control", nullptr, false, parameter_.midi.has_value())) {
            parameter_.midi.reset();
            session_.adjustments.set(parameter_);
        }
        if (ImGui::MenuItem("Remove its animation", nullptr, false, parameter_.animation != nullptr))
            enterExpression("");
        ImGui::EndPopup();
    }

    void drawKeyButton() {
        const ui::KeyMark mark = !isKeyed(parameter_)                                 ? ui::KeyMark::NoKeys
                                 : keyAt(keysOf(parameter_), session_.transport.time) ? ui::KeyMark::OnKey
                                                                                      : ui::KeyMark::BetweenKeys;
        if (ui::keyButton("key", mark)) session_.automation.toggleKey(parameter_.name);
    }

    void drawValueField() {
        Parameter shown = parameter_;
        if (slider_)
            shown.value = hasSlider(parameter_) ? *slider_ : evaluateConstant(keyValueFor(parameter_, *slider_));
        const std::optional<std::string> text =
            ui::textField("##value", "animated", !slider_ && parameter_.animation ? "" : formatValue(shown));
        ui::tooltip("Type numbers, a colour, or an expression such as 1 + @bass");
        if (!text) return;
        toast_.sayIfFails([&] {
            const std::string typed =
                ui::withDecimalPoint(*text, parameter_.type.arrayLength > 0 ? 0 : parameter_.type.components());
            const std::optional<Numbers> numbers = parseNumbers(parameter_, typed);
            numbers ? session_.automation.move(parameter_.name, *numbers) : enterExpression(typed);
        });
    }

    void drawExpressionField() {
        // A recording is too long to edit as text.
        constexpr size_t mostKeys = 60;
        const Expression* keys = findEditableKeys(*parameter_.animation);
        if (keys && keys->keys.size() > mostKeys) return ui::note(fmt::format("{} keys", keys->keys.size()));
        ImGui::SetNextItemWidth(-FLT_MIN);
        ImGui::PushFont(theme::font(theme::Font::Code));
        const std::optional<std::string> text = ui::textField("##expression", "", format(*parameter_.animation));
        ImGui::PopFont();
        ui::tooltip("The expression that animates it. Clear it to remove the animation.");
        if (text) toast_.sayIfFails([&] { enterExpression(*text); });
    }

    void enterExpression(const std::string& text) {
        session_.adjustments.setFromText(parameter_.name, trim(text).empty() ? parameter_.name : text);
    }

    Parameter parameter_;
    LiveSession& session_;
    ui::Toast& toast_;
    std::optional<Numbers> slider_;
};

}  // namespace

void drawParameters(LiveSession& session, Controllers& controllers, ui::Toast& toast) {
    const std::vector<Parameter>& parameters = session.adjustments.parameters();
    std::optional<size_t> stage;
    if (parameters.empty())
        ui::note("A line such as this one makes a slider:\n// @param speed 0.5 0 2 How fast it moves");
    for (const Parameter& parameter : parameters) {
        if (session.program()->stages.size() > 1 && std::exchange(stage, parameter.stage) != parameter.stage)
            ui::heading(titleOfStage(*session.program(), parameter.stage).c_str());
        ImGui::PushID(parameter.name.c_str());
        ParameterRow(parameter, session, toast).draw(controllers);
        ImGui::PopID();
    }
}

}  // namespace kiln
