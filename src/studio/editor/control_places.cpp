#include "studio/editor/control_places.h"

#include <imgui.h>

#include <nlohmann/json.hpp>

#include <array>
#include <map>
#include <utility>

#include "core/output_file.h"

namespace kiln::editor {
namespace {

using ControlPlaces = std::map<std::string, std::array<int, 2>>;

ControlPlaces& placesInThisFrame() {
    static ControlPlaces places;
    return places;
}

}  // namespace

void nameControl(const std::string& name) {
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = ImGui::GetItemRectMax();
    placesInThisFrame().insert({name, {static_cast<int>(low.x + high.x) / 2, static_cast<int>(low.y + high.y) / 2}});
}

void saveControlPlaces(const std::filesystem::path& file) {
    static ControlPlaces saved;
    ControlPlaces places = std::exchange(placesInThisFrame(), {});
    const ImVec2 pointer = ImGui::IsMousePosValid() ? ImGui::GetMousePos() : ImVec2();
    places["pointer"] = {static_cast<int>(pointer.x), static_cast<int>(pointer.y)};
    if (file.empty() || places == saved) return;
    saved = std::move(places);
    writeFile(file, nlohmann::json(saved).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace kiln::editor
