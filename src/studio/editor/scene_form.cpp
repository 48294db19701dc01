#include "studio/editor/forms.h"

namespace kiln::editor {
namespace {

bool drawSurroundings(const Session& session, Document& document) {
    if (!fields::section("Surroundings")) return false;
    Background background = document.background.value_or(Background());
    bool isChanged = fields::color("Background", background.color);
    if (isChanged) background.isTransparent = false;
    isChanged |= fields::flag("Transparent", background.isTransparent, "Only shadows show on the ground");
    if (isChanged) document.background = background;
    if (isTransparent(document))
        std::erase_if(document.formulas, [](const Formula& each) { return each.key == "background"; });
    if (document.environment && document.background && fields::button("Show the environment instead")) {
        document.background.reset();
        isChanged = true;
    }
    fields::bindNext({}, document.formulas, "fog");
    isChanged |= fields::number("Fog", document.fog, {0.01, strength, "%.2f"});
    double softness = document.softness.value_or(session.scene().flat->reach);
    fields::bindNext({}, document.formulas, "softness");
    if (fields::number("Softness", softness, lengthDial(session, positive),
                       "How far shadow edges and occlusion spread, in scene units")) {
        document.softness = softness;
        isChanged = true;
    }
    isChanged |= fields::flag("Ground", document.ground.visible);
    if (!document.ground.visible) return isChanged;
    isChanged |= fields::color("Ground colour", document.ground.color);
    fields::bindNext({Owner::Kind::Ground}, document.ground.formulas, "grid");
    isChanged |= fields::number("Grid", document.ground.grid, lengthDial(session, notNegative),
                                "The distance between lines on the ground. 0 draws none.");
    return isChanged;
}

bool drawLens(const Session& session, Camera& camera) {
    fields::bindNext({Owner::Kind::Camera}, camera.formulas, "aperture");
    bool isChanged = fields::number("Aperture", camera.aperture, {session.viewpoint.span() / 2000, notNegative},
                                    "The diameter of the lens. A wider one blurs more in the rendered view.");
    fields::bindNext({Owner::Kind::Camera}, camera.formulas, "focus");
    if (double focus = camera.focus.value_or(glm::distance(camera.position, camera.target)); fields::number(
            "Focus", focus, lengthDial(session, positive), "The distance from the camera that is in focus")) {
        camera.focus = focus;
        isChanged = true;
    }
    return isChanged;
}

bool drawCamera(const Session& session, Document& document, bool& isFocusing) {
    if (!fields::section("Camera")) return false;
    ui::note(document.camera ? "kiln render uses the saved camera. Press 0 to look through it."
                             : "With no saved camera, kiln render frames the whole scene.");
    const std::optional<int> clicked = fields::buttons({"Save this view", "Forget it"}, [](int) { return false; });
    if (clicked) document.camera = *clicked == 0 ? withCameraOfView(session).camera : std::nullopt;
    const bool isChanged = document.camera && drawLens(session, *document.camera);
    if (fields::buttons({"Click to focus"}, [&](int) { return isFocusing; })) isFocusing = !isFocusing;
    return clicked || isChanged;
}

}  // namespace

Document withCameraOfView(const Session& session) {
    Document document = session.document();
    const Camera& view = session.viewpoint.camera();
    Camera camera = document.camera.value_or(Camera());
    if (camera.position != view.position) camera.position = glm::clamp(tidied(view.position), -maxLength, maxLength);
    if (camera.target != view.target) camera.target = glm::clamp(tidied(view.target), -maxLength / 2, maxLength / 2);
    camera.fov = view.fov;
    camera.orthographic = view.orthographic;
    document.camera = std::move(camera);
    return document;
}

std::optional<Document> drawSceneForm(const Session& session, bool& isFocusing) {
    Document document = session.document();
    bool isChanged = fields::text("Title", document.title);
    isChanged |= fields::choice("Unit", document.unit, namesOf(Unit()), "The unit of length in exported meshes");
    isChanged |= drawCamera(session, document, isFocusing);
    isChanged |= drawSurroundings(session, document);
    return isChanged ? std::optional(std::move(document)) : std::nullopt;
}

}  // namespace kiln::editor
