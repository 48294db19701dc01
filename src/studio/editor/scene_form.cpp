#include <cmath>

#include "studio/editor/forms.h"

namespace kiln::editor {
namespace {

bool drawLight(const char* title, Light& light) {
    if (!fields::section(title)) return false;
    ImGui::PushID(title);
    const Vec3& towards = light.direction;
    double around = std::atan2(towards.x, towards.z) / radiansPerDegree;
    double height = std::atan2(towards.y, std::hypot(towards.x, towards.z)) / radiansPerDegree;
    bool isChanged = fields::number("Direction", around, fields::angleDial, "Round the scene, from the front");
    isChanged |= fields::number("Height", height, {0.3, {-89, 89}, "%.1f°"}, "Above the horizon");
    if (isChanged) light.direction = tidied(rotationFromDegrees({-height, around, 0}) * Vec3(0, 0, 1));
    isChanged |= fields::color("Colour", light.color);
    isChanged |= fields::number("Intensity", light.intensity, {0.01, strength, "%.2f"});
    ImGui::PopID();
    return isChanged;
}

bool drawSurroundings(const Session& session, Document& document) {
    if (!fields::section("Surroundings")) return false;
    Background background = document.background.value_or(Background());
    bool isChanged = fields::color("Background", background.color);
    if (isChanged) document.background = {background.color};
    isChanged |= fields::number("Fog", document.fog, {0.01, strength, "%.2f"});
    double softness = document.softness.value_or(session.scene().flat->reach);
    if (fields::number("Softness", softness, lengthDial(session, positive),
                       "How far shadows' edges and occlusion spread")) {
        document.softness = softness;
        isChanged = true;
    }
    isChanged |= fields::flag("Ground", document.ground.visible);
    if (!document.ground.visible) return isChanged;
    isChanged |= fields::color("Its colour", document.ground.color);
    isChanged |= fields::number("Its grid", document.ground.grid, lengthDial(session, notNegative), "0 draws no lines");
    return isChanged;
}

bool drawCamera(const Session& session, Document& document) {
    if (!fields::section("Camera")) return false;
    ui::note(document.camera ? "kiln render uses the saved one. 0 goes to it."
                             : "With none saved, kiln render shows it all.");
    const std::optional<int> clicked = fields::buttons({"Save this view", "Forget it"}, [](int) { return false; });
    if (clicked) document.camera = *clicked == 0 ? withCameraOfView(session).camera : std::nullopt;
    return clicked.has_value();
}

}  // namespace

Document withCameraOfView(const Session& session) {
    Document document = session.document();
    Camera camera = session.viewpoint.camera();
    camera.position = glm::clamp(tidied(camera.position), -maxLength, maxLength);
    camera.target = glm::clamp(tidied(camera.target), -maxLength / 2, maxLength / 2);
    camera.extras = document.camera ? document.camera->extras : Extras();
    document.camera = std::move(camera);
    return document;
}

std::optional<Document> drawSceneForm(const Session& session) {
    Document document = session.document();
    bool isChanged = fields::text("Title", document.title);
    isChanged |= fields::choice("Unit", document.unit, namesOf(Unit()), "What a length of 1 is in a mesh");
    isChanged |= drawCamera(session, document);
    isChanged |= drawSurroundings(session, document);
    for (size_t index = 0; index < document.lights.size(); ++index)
        isChanged |= drawLight(fmt::format("Light {}", index + 1).c_str(), document.lights[index]);
    return isChanged ? std::optional(std::move(document)) : std::nullopt;
}

}  // namespace kiln::editor
