#include "studio/control_places.h"

#include <imgui.h>

#include <nlohmann/json.hpp>

#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "core/output_file.h"

namespace kiln::ui {
namespace {

using ControlPlaces = std::map<std::string, std::array<int, 2>>;

ControlPlaces& placesInThisFrame() {
    static ControlPlaces places;
    return places;
}

}  // namespace

void nameControl(const std::string& name) {
    nameControls({name});
}

void nameControls(const std::vector<std::string>& names) {
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = ImGui::GetItemRectMax();
    for (size_t index = 0; index < names.size(); ++index) {
        const float x = std::lerp(low.x, high.x, (static_cast<float>(index) + 0.5F) / static_cast<float>(names.size()));
        placesInThisFrame().insert({names[index], {static_cast<int>(x), static_cast<int>(low.y + high.y) / 2}});
    }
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

}  // namespace kiln::ui
