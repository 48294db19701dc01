#include <cmath>

#include "studio/editor/forms.h"

namespace kiln::editor {
namespace {

bool drawDirection(Light& light) {
    const Vec3& towards = light.direction;
    double around = std::atan2(towards.x, towards.z) / radiansPerDegree;
    double height = std::atan2(towards.y, std::hypot(towards.x, towards.z)) / radiansPerDegree;
    bool isChanged =
        fields::number("Direction", around, fields::angleDial, "The angle around the scene, from the front");
    isChanged |= fields::number("Height", height, {0.3, {-89, 89}, "%.1f°"}, "Above the horizon");
    if (isChanged) light.direction = tidied(rotationFromDegrees({-height, around, 0}) * Vec3(0, 0, 1));
    return isChanged;
}

bool drawLight(const Session& session, Light& light, const Owner& owner) {
    fields::bindNext(owner, light.formulas, "intensity");
    bool isChanged = fields::number("Intensity", light.intensity, {0.01 + light.intensity / 200, notNegative, "%.2f"});
    fields::bindNext(owner, light.formulas, "color");
    isChanged |= fields::color("Colour", light.color);
    if (light.position) {
        fields::bindNext(owner, light.formulas, "position");
        isChanged |= fields::vector("Position", *light.position, lengthDial(session, anyNumber));
        fields::bindNext(owner, light.formulas, "radius");
        isChanged |= fields::number("Radius", light.radius, lengthDial(session, positive),
                                    "A larger light casts softer shadows");
    } else {
        isChanged |= drawDirection(light);
        fields::bindNext(owner, light.formulas, "angle");
        isChanged |=
            fields::number("Angle", light.angle, {0.2, lightAngle, "%.1f°"}, "A wider light casts softer shadows");
    }
    return isChanged;
}

// Above the camera and to its left, and as bright at the target as a distant light.
Light lampFor(const Session& session) {
    const Camera& camera = session.viewpoint.camera();
    const Projection projection(camera, {1, 1});
    const Vec3 offset = (projection.up() - projection.right() - projection.forward()) * (session.viewpoint.span() / 2);
    const Vec3 numbers = tidied({glm::dot(offset, offset), glm::length(offset) / 10, 0});
    return {.intensity = std::min(numbers.x, maxLength),
            .position = glm::clamp(tidied(camera.target + offset), -maxLength, maxLength),
            .radius = std::max(numbers.y, minLength)};
}

bool drawEnvironment(Document& document) {
    if (!fields::section("Environment")) return false;
    std::optional<EnvironmentLight>& environment = document.environment;
    const int chosen = !environment ? 0 : environment->file.empty() ? 1 + static_cast<int>(environment->preset) : -1;
    const auto clicked =
        fields::buttons({"None", "Plain", "Studio", "Sky"}, [&](int index) { return index == chosen; });
    if (clicked && *clicked == 0) {
        environment.reset();
        while (document.lights.size() < defaultLights().size())
            document.lights.push_back(defaultLight(document.lights.size()));
    } else if (clicked) {
        // The usual key and fill give way to it.
        if (!environment && std::ranges::equal(document.lights, defaultLights(), hasSameKeys<Light>))
            document.lights.clear();
        environment = environment.value_or(EnvironmentLight());
        environment->preset = static_cast<Preset>(*clicked - 1);
        environment->file.clear();
    }
    bool isChanged = clicked.has_value();
    if (!environment) return isChanged;
    if (fields::text("File", environment->file, "A panorama: .hdr or .exr")) {
        environment->preset = Preset::Plain;
        isChanged = true;
    }
    fields::bindNext({Owner::Kind::Environment}, environment->formulas, "intensity");
    isChanged |= fields::number("Strength", environment->intensity, {0.01, notNegative, "%.2f"});
    fields::bindNext({Owner::Kind::Environment}, environment->formulas, "color");
    isChanged |= fields::color("Tint", environment->color);
    fields::bindNext({Owner::Kind::Environment}, environment->formulas, "rotation");
    isChanged |= fields::number("Rotation", environment->rotation, fields::angleDial, "About Y");
    return isChanged;
}

}  // namespace

std::optional<Document> drawLightingForm(const Session& session) {
    Document document = session.document();
    bool isChanged = fields::choice("Renderer", document.renderer, {"Quick", "Path"},
                                    "The renderer of exports, kiln render and kiln live");
    isChanged |= fields::flag("Denoise", document.denoise, "Smooths the path tracer's noise");
    fields::bindNext({}, document.formulas, "exposure");
    isChanged |= fields::number("Exposure", document.exposure, {0.01, stops, "%.2f"}, "In stops");
    isChanged |= drawEnvironment(document);
    Lights& lights = document.lights;
    for (size_t index = 0; index < lights.size(); ++index) {
        const std::string title = fmt::format("Light {}", index + 1);
        if (!fields::section(title.c_str())) continue;
        ImGui::PushID(title.c_str());
        isChanged |= drawLight(session, lights[index], {Owner::Kind::Light, index});
        const bool isRemovable = document.environment || lights.size() > defaultLights().size();
        if (isRemovable && fields::button("Remove")) {
            lights.erase(lights.begin() + static_cast<ptrdiff_t>(index));
            isChanged = true;
        }
        ImGui::PopID();
    }
    ImGui::Spacing();
    const auto added = fields::buttons({"Add a distant light", "Add a lamp"}, [](int) { return false; });
    if (added && lights.size() < maxLights) {
        lights.push_back(*added == 0 ? Light{defaultLight(0).direction} : lampFor(session));
        isChanged = true;
    }
    return isChanged ? std::optional(std::move(document)) : std::nullopt;
}

}  // namespace kiln::editor
