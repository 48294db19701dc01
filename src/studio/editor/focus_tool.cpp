#include "studio/editor/focus_tool.h"

#include "scene/key_numbers.h"
#include "studio/editor/forms.h"

namespace kiln::editor {
namespace {

// Of the distance in focus: about that of a portrait lens.
constexpr double usualAperture = 0.03;

class FocusGesture : public Gesture {
public:
    explicit FocusGesture(Session& session) : session_(session) {}

    void move(const Cursor& cursor) override {
        place_ = cursor.place;
        const Hit hit = session_.pick({place_}).front();
        const Projection projection = session_.projection();
        const Ray ray = projection.rayThrough(place_);
        const std::optional<double> toGround = distanceToGround(session_.scene(), ray);
        if (hit.node == 0 && !toGround) return;
        const Vec3 point = hit.node != 0 ? hit.point : ray.at(*toGround);
        const double distance = glm::dot(point - session_.viewpoint.camera().position, projection.forward());
        focus_ = std::clamp(tidied(Vec3(distance)).x, minLength, maxLength);

        Document document = session_.document().camera ? session_.document() : withCameraOfView(session_);
        Camera& camera = *document.camera;
        camera.focus = focus_;
        if (camera.aperture == 0 && !hasFormula(camera.formulas, "aperture"))
            camera.aperture = tidied(Vec3(usualAperture * *focus_)).x;
        session_.propose(std::move(document));
    }

    Strokes strokes() const override { return {disc(place_, 9, Ink::Plain, Stroke::Fill::None)}; }
    std::string readout() const override { return focus_ ? fmt::format("Focus {:.4g}", *focus_) : ""; }

private:
    Session& session_;
    Vec2 place_{0};
    std::optional<double> focus_;
};

}  // namespace

std::unique_ptr<Gesture> beginFocusing(Session& session, const Cursor& cursor) {
    auto gesture = std::make_unique<FocusGesture>(session);
    gesture->move(cursor);
    return gesture;
}

}  // namespace kiln::editor
