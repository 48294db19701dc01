#include "studio/live/controls.h"

#include <imgui.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "studio/decimal_comma.h"

namespace kiln {
namespace {

void drawScrubber(Transport& transport, float width) {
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

void drawFilePickers(LiveSession& session) {
    std::string name = session.file().filename();
    std::vector<std::string> stages;
    for (const std::filesystem::path& stage : session.stages()) stages.push_back(stage.filename());
    ImGui::AlignTextToFramePadding();
    if (stages.empty()) {
        ui::label(name, theme::text, theme::Font::Strong);
    } else if (ui::picker("##stage", stages, name, 250)) {
        session.open(session.file().parent_path() / name, true);
    }
    if (session.entries().size() < 2 && !session.isBroken()) return;
    std::string entry = session.artworkOptions().load.entry;
    if (entry.empty()) return;
    ImGui::SameLine(0, 10);
    if (ui::picker("##entry", session.entries(), entry, 180)) session.chooseEntry(entry);
}

void drawInputs(LiveSession& session) {
    const Program* program = session.program();
    if (!program || program->inputs.empty()) return;
    ui::heading("Inputs");
    const auto given = session.artworkOptions().inputs;
    for (const Input& input : program->inputs) {
        ImGui::PushID(input.name.c_str());
        ui::label(input.name, theme::text, theme::Font::Strong);
        const auto asked = std::ranges::find(given, input.name, [](const auto& pair) { return pair.first; });
        ImGui::SetNextItemWidth(-FLT_MIN);
        if (const auto path = ui::textField("", "Drop a picture, or type its path",
                                            asked != given.end() ? asked->second : input.path.string())) {
            session.setInput(input.name, *path);
        }
        ImGui::PopID();
    }
}

void drawTransport(LiveSession& session, bool& showsTimeline) {
    Transport& transport = session.transport;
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

    const bool showsScope = session.hasSound() && ImGui::GetWindowWidth() > 820;
    const float rest = 258.0F + (session.hasSound() ? 32 : 0) + (showsScope ? 126 : 0);
    ImGui::SameLine(0, 14);
    drawScrubber(transport, std::max(ImGui::GetContentRegionAvail().x - rest, 20.0F));
    ImGui::SameLine(0, 14);
    const bool isRecording = session.automation.isRecording();
    ImGui::PushStyleColor(ImGuiCol_Button, isRecording ? theme::dimAccent : theme::control);
    if (ui::iconButton("record", ui::Icon::Record, "Record sliders, controllers and clicks as keys (Ctrl+R)"))
        session.record(!isRecording);
    ImGui::PopStyleColor();
    ImGui::SameLine();
    showsTimeline ^= ui::toggleButton("Timeline", showsTimeline, "Keys and music (T)");
    ImGui::SameLine();
    if (ui::toggleButton(
            "Loop", transport.loops,
            fmt::format("Repeat from {:.4g} to {:.4g} s (L)", transport.loop().start, transport.loop().end))) {
        transport.loops = !transport.loops;
    }
    ImGui::SameLine();
    if (std::string speed = fmt::format("{:g}×", transport.speed);
        ui::picker("##speed", {"0.1×", "0.25×", "0.5×", "1×", "2×", "4×"}, speed, 72)) {
        transport.speed = *parseNumber(speed.substr(0, speed.find("×")));
    }
    if (!session.hasSound()) return;

    const SoundPlayer::State sound = session.soundState();
    ImGui::SameLine();
    if (ui::iconButton("mute", session.isMuted || sound.hasNoDevice ? ui::Icon::Muted : ui::Icon::Sound,
                       sound.hasNoDevice ? "There is no audio device" : "Mute (M)")) {
        session.isMuted = !session.isMuted;
    }
    if (!showsScope) return;
    ImGui::SameLine();
    drawSoundScope(sound, 120);
}

}  // namespace kiln
