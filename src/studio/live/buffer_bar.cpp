#include "studio/live/buffer_bar.h"

#include <algorithm>

#include "program/picture_passes.h"
#include "studio/decimal_comma.h"
#include "studio/widgets.h"

namespace kiln {
namespace {

// The picture comes first, and has no name.
std::vector<std::string> bufferNames(const LiveSession& session) {
    std::vector<std::string> names = {""};
    if (!session.program()) return names;
    for (const Resource& resource : session.program()->resources) {
        if (!resource.name.ends_with(" as read") && !resource.name.ends_with(" as drawn"))
            names.push_back(resource.name);
    }
    return names;
}

void showBuffer(const LiveSession& session, const std::string& name, Inspection& inspection) {
    inspection.buffer = name;
    if (name.empty()) return;
    const Numbers usual = std::get<Numbers>(viewRangeFor(*findNamed(session.program()->resources, name)).value);
    inspection.range = {static_cast<float>(usual[0]), static_cast<float>(usual[1])};
}

void drawRange(Viewport& viewport) {
    std::array<float, 2>& range = viewport.inspection.range;
    ImGui::SameLine(0, 6);
    ImGui::SetNextItemWidth(130);
    const float speed = std::max(std::abs(range[1] - range[0]), 1e-3F) / 200;
    ui::withDecimalComma([&] {
        return ImGui::DragFloat2("##range", range.data(), speed, 0, 0, "%.3g", ImGuiSliderFlags_NoRoundToFormat);
    });
    ui::tooltip("The values that are shown as black and as white");
    ImGui::SameLine(0, 2);
    if (ui::toggleButton("Fit", false, "Fit the range to the buffer's lowest and highest values (F)"))
        viewport.fitRange();
}

}  // namespace

void showNextBuffer(const LiveSession& session, Viewport& viewport) {
    const std::vector<std::string> names = bufferNames(session);
    const auto present = static_cast<size_t>(std::ranges::find(names, viewport.inspection.buffer) - names.begin());
    showBuffer(session, names[(present + 1) % names.size()], viewport.inspection);
}

void drawBufferBar(LiveSession& session, Viewport& viewport) {
    const std::vector<std::string> names = bufferNames(session);
    if (names.size() == 1) return;
    // A buffer that is a file is named by its path, of which the shader's folder says nothing.
    const std::string folder = (session.file().parent_path() / "").lexically_normal();
    const auto labelOf = [&](const std::string& name) {
        return name.empty() ? "Picture" : name.substr(name.starts_with(folder) ? folder.size() : 0);
    };
    std::vector<std::string> labels(names.size());
    std::ranges::transform(names, labels.begin(), labelOf);
    std::string chosen = labelOf(viewport.inspection.buffer);
    ImGui::SameLine();
    if (ui::picker("##buffer", labels, chosen, 120))
        showBuffer(session, names[std::ranges::find(labels, chosen) - labels.begin()], viewport.inspection);
    if (!viewport.inspection.buffer.empty()) drawRange(viewport);
    if (!hasFeedback(*session.program())) return;
    ImGui::SameLine(0, 6);
    if (ui::toggleButton("Reset", false, "Empty the buffers, and play from the start (R)")) session.reset();
}

}  // namespace kiln
