#include "studio/live/controls.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "program/chain.h"
#include "studio/decimal_comma.h"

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

// Returns the text once it has been entered.
std::optional<std::string> textField(const char* id, const char* hint, std::string text) {
    if (!ImGui::InputTextWithHint(id, hint, &text,
                                  ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll)) {
        return std::nullopt;
    }
    return text;
}

void drawHandle(const Parameter& parameter, Adjustments& adjustments) {
    const auto* present = std::get_if<Numbers>(&parameter.value);
    if (!present || present->size() > 4 || parameter.type.arrayLength > 0) return;
    Numbers numbers = *present;
    bool isChanged = false;
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (parameter.type.scalar == Scalar::Bool && numbers.size() == 1) {
        isChanged = ui::toggleButton(numbers[0] != 0 ? "On###toggle" : "Off###toggle", numbers[0] != 0);
        numbers[0] = 1 - numbers[0];
    } else {
        isChanged =
            parameter.isColor && numbers.size() >= 3 ? editColor(parameter, numbers) : editNumbers(parameter, numbers);
    }
    if (isChanged) attempt([&] { adjustments.setFromText(parameter.name, formatSetting(numbers)); });
}

void drawParameter(const Parameter& parameter, Adjustments& adjustments, ui::Toast& toast) {
    const bool isAdjusted = adjustments.isAdjusted(parameter.name);
    const float right = ImGui::GetContentRegionMax().x - ImGui::GetFrameHeight();
    ImGui::AlignTextToFramePadding();
    ui::label(std::string(nameInStage(parameter.name, parameter.stage)), isAdjusted ? theme::accent : theme::text,
              theme::Font::Strong);
    ui::tooltip(typeName(parameter.type));

    const float fieldStart = std::max(right - valueFieldWidth, ImGui::GetItemRectSize().x + 24);
    ImGui::SameLine(fieldStart);
    ImGui::SetNextItemWidth(std::max(right - fieldStart - 4, 1.0F));
    if (const std::optional<std::string> text = textField("##value", "", formatValue(parameter))) {
        // In a single number, a comma can only be a decimal point.
        const bool isSingle = parameter.type.components() == 1 && parameter.type.arrayLength == 0;
        toast.sayIfFails(
            [&] { adjustments.setFromText(parameter.name, isSingle ? replaceAll(*text, ",", ".") : *text); });
    }
    ui::tooltip("Type numbers, a colour, or @time, @mouse or @progress");
    ImGui::SameLine(right);
    ImGui::BeginDisabled(!isAdjusted);
    if (ui::iconButton("reset", ui::Icon::Reset, "Back to the file's value")) adjustments.reset(parameter.name);
    ImGui::EndDisabled();

    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {6, 3});
    drawHandle(parameter, adjustments);
    if (!parameter.description.empty()) ui::note(parameter.description);
    ImGui::PopStyleVar();
    ImGui::Dummy({0, 1});
}

void drawTimeline(Transport& transport, float width) {
    // Past its end, a clock that does not loop gets a longer line, which holds still while it is dragged.
    float& laps = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("laps"), 1);
    const double span = transport.length * laps;
    const std::optional<double> held = ui::slider("timeline", transport.time / span, {width, ImGui::GetFrameHeight()});
    if (!held) {
        laps = static_cast<float>(std::max(std::ceil(transport.time / transport.length), 1.0));
        return;
    }
    const double frames = span * transport.rate.perSecond();
    const double onFrame = transport.rate.secondsAt(std::llround(std::max(std::min(*held * frames, frames - 1), 0.0)));
    if (onFrame != transport.time) transport.seek(onFrame);
}

void drawSoundScope(const SoundPlayer::State& sound, float width) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float height = ImGui::GetFrameHeight();
    ImGui::Dummy({width, height});
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, {corner.x + width, corner.y + height}, theme::backdrop, 4);

    const size_t columns = static_cast<size_t>(width) - 20;
    for (size_t column = 0; column < columns; ++column) {
        const StereoSample sample =
            sound.recent.empty() ? StereoSample{} : sound.recent[column * sound.recent.size() / columns];
        list.PathLineTo(
            {corner.x + 4 + static_cast<float>(column), corner.y + height * (0.5F - (sample.left + sample.right) / 4)});
    }
    list.PathStroke(sound.hasNoDevice ? theme::faintText : theme::accent);

    float x = corner.x + width - 12;
    for (const auto side : {&StereoSample::left, &StereoSample::right}) {
        float peak = 1e-3F;
        for (const StereoSample& sample : sound.recent) peak = std::max(peak, std::abs(sample.*side));
        // From -60 dB to full scale.
        const float level = 1 + std::log10(peak) / 3;
        const float bottom = corner.y + height - 3;
        list.AddRectFilled({x, bottom - (height - 6) * level}, {x + 3, bottom},
                           peak >= 1 ? theme::error : theme::faintText);
        x += 5;
    }
}

}  // namespace

void drawFilePickers(Performance& performance) {
    std::string name = performance.file().filename();
    std::vector<std::string> stages;
    for (const std::filesystem::path& stage : performance.stages()) stages.push_back(stage.filename());
    ImGui::AlignTextToFramePadding();
    if (stages.empty()) {
        ui::label(name, theme::text, theme::Font::Strong);
    } else if (ui::picker("##stage", stages, name, 250)) {
        performance.open(performance.file().parent_path() / name, true);
    }
    if (performance.entries().size() < 2 && !performance.isBroken()) return;
    std::string entry = performance.artworkOptions().load.entry;
    if (entry.empty()) return;
    ImGui::SameLine(0, 10);
    if (ui::picker("##entry", performance.entries(), entry, 180)) performance.chooseEntry(entry);
}

void drawParameters(Performance& performance, ui::Toast& toast) {
    Adjustments& adjustments = performance.adjustments;
    std::optional<size_t> stage;
    if (adjustments.parameters().empty())
        ui::note("A line such as this one makes a slider:\n// @param speed 0.5 0 2 How fast it moves");
    for (const Parameter& parameter : adjustments.parameters()) {
        if (performance.program()->stages.size() > 1 && std::exchange(stage, parameter.stage) != parameter.stage)
            ui::heading(titleOfStage(*performance.program(), parameter.stage).c_str());
        ImGui::PushID(parameter.name.c_str());
        drawParameter(parameter, adjustments, toast);
        ImGui::PopID();
    }
}

void drawInputs(Performance& performance) {
    const Program* program = performance.program();
    if (!program || program->inputs.empty()) return;
    ui::heading("Inputs");
    const auto given = performance.artworkOptions().inputs;
    for (const Input& input : program->inputs) {
        ImGui::PushID(input.name.c_str());
        ui::label(input.name, theme::text, theme::Font::Strong);
        const auto asked = std::ranges::find(given, input.name, [](const auto& pair) { return pair.first; });
        ImGui::SetNextItemWidth(-FLT_MIN);
        if (const auto path = textField("", "Drop a picture, or type its path",
                                        asked != given.end() ? asked->second : input.path.string())) {
            performance.setInput(input.name, *path);
        }
        ImGui::PopID();
    }
}

void drawTransport(Performance& performance) {
    Transport& transport = performance.transport;
    if (ui::iconButton("rewind", ui::Icon::Rewind, "To the start (Home)")) transport.seek(0);
    ImGui::SameLine();
    if (ui::iconButton("back", ui::Icon::StepBack, "A frame back (Left)")) transport.step(-1);
    ImGui::SameLine();
    if (ui::iconButton("play", transport.isPlaying ? ui::Icon::Pause : ui::Icon::Play, "Play or pause (Space)")) {
        transport.isPlaying = !transport.isPlaying;
    }
    ImGui::SameLine();
    if (ui::iconButton("forward", ui::Icon::StepForward, "A frame on (Right)")) transport.step(1);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(78);
    if (double time = transport.time; ui::withDecimalComma([&] {
            return ImGui::InputDouble("##time", &time, 0, 0, "%.2f s", ImGuiInputTextFlags_EnterReturnsTrue);
        })) {
        transport.seek(std::clamp(time, -maxTime, maxTime));
    }

    const bool showsScope = performance.hasSound() && ImGui::GetWindowWidth() > 700;
    const float rest = 142.0F + (performance.hasSound() ? 32 : 0) + (showsScope ? 126 : 0);
    ImGui::SameLine(0, 14);
    drawTimeline(transport, std::max(ImGui::GetContentRegionAvail().x - rest, 20.0F));
    ImGui::SameLine(0, 14);
    if (ui::toggleButton("Loop", transport.loops, fmt::format("Repeat the first {:g} seconds (L)", transport.length))) {
        transport.loops = !transport.loops;
    }
    ImGui::SameLine();
    if (std::string speed = fmt::format("{:g}×", transport.speed);
        ui::picker("##speed", {"0.1×", "0.25×", "0.5×", "1×", "2×", "4×"}, speed, 72)) {
        transport.speed = *parseNumber(speed.substr(0, speed.find("×")));
    }
    if (!performance.hasSound()) return;

    const SoundPlayer::State sound = performance.soundState();
    ImGui::SameLine();
    if (ui::iconButton("mute", performance.isMuted || sound.hasNoDevice ? ui::Icon::Muted : ui::Icon::Sound,
                       sound.hasNoDevice ? "There is no audio device" : "Mute (M)")) {
        performance.isMuted = !performance.isMuted;
    }
    if (!showsScope) return;
    ImGui::SameLine();
    drawSoundScope(sound, 120);
}

}  // namespace kiln
