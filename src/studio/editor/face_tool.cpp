#include "studio/editor/face_tool.h"

namespace kiln::editor {
namespace {

constexpr double knobRadius = 5;
constexpr double knobReach = 11;

// `across` runs from -1 to 1 over the face.
Vec3 pointOn(const Placed& shape, Face face, const Vec2& across = Vec2(0)) {
    Vec3 unit;
    unit[face.axis] = face.side;
    unit[(face.axis + 1) % 3] = across.x;
    unit[(face.axis + 2) % 3] = across.y;
    const Box box = localBounds(*shape.node);
    return shape.inner().worldFromLocal(box.centre() + box.size() / 2.0 * unit);
}

Stroke outlineOf(const Placed& shape, Face face, const Projection& projection) {
    Path corners;
    for (const Vec2& corner : {Vec2(-1, -1), Vec2(1, -1), Vec2(1, 1), Vec2(-1, 1)})
        corners.push_back(pointOn(shape, face, corner));
    return projected(corners, projection, {{}, static_cast<Ink>(face.axis), 1, Stroke::Fill::Faint});
}

bool facesCamera(const Placed& shape, Face face, const Projection& projection) {
    const std::optional<Vec2> place = projection.pixelOf(pointOn(shape, face));
    if (!place) return false;
    const Vec3 sight = shape.inner().worldFromLocal.inverse().linear * projection.rayThrough(*place).direction;
    return sight[face.axis] * face.side < 0;
}

class FaceDrag : public Gesture {
public:
    FaceDrag(Session& session, Face face, const Cursor& cursor)
        : session_(session), start_(session.document()), shape_(*session.active()), face_(face), from_(cursor.place) {}

    void move(const Cursor& cursor) override {
        const Projection projection = session_.projection();
        const Vec3 knob = pointOn(shape_, face_);
        const Vec3 outwards = shape_.inner().worldFromLocal.linear[face_.axis] * static_cast<double>(face_.side);
        const double dragged = dragAlong(projection, knob, glm::normalize(outwards), from_, cursor.place);
        const double distance = roundedLength(dragged, session_.settings, cursor, projection.pixelSizeAt(knob));
        session_.propose(withFaceMoved(start_, shape_.node->id, face_, distance / glm::length(outwards)));
    }

    Strokes strokes() const override { return faceKnobs(session_, face_); }

    std::string readout() const override {
        const Vec3 size = localBounds(*session_.active()->node).size();
        return fmt::format("Size  {:g} × {:g} × {:g}", size.x, size.y, size.z);
    }

private:
    Session& session_;
    Document start_;
    Placed shape_;
    Face face_;
    Vec2 from_;
};

}  // namespace

std::optional<Face> faceUnder(const Session& session, const Vec2& place) {
    if (!session.active()) return std::nullopt;
    const Placed& shape = *session.active();
    const Projection projection = session.projection();
    std::optional<Face> found;
    double nearest = knobReach;
    for (const Face face : facesOf(shape.node->shape)) {
        const std::optional<Vec2> knob = projection.pixelOf(pointOn(shape, face));
        const bool isInFront = facesCamera(shape, face, projection);
        double distance = knob ? glm::distance(*knob, place) + (isInFront ? 0 : 1) : knobReach;
        if (shape.node->shape == Shape::Box && isInFront && outlineOf(shape, face, projection).distanceTo(place) == 0)
            distance = std::min(distance, knobReach - 1);
        if (distance >= nearest) continue;
        nearest = distance;
        found = face;
    }
    return found;
}

Strokes faceKnobs(const Session& session, std::optional<Face> lit) {
    if (!session.active()) return {};
    const Placed& shape = *session.active();
    const Projection projection = session.projection();
    Strokes strokes;
    if (lit) strokes.push_back(outlineOf(shape, *lit, projection));
    for (const Face face : facesOf(shape.node->shape)) {
        const std::optional<Vec2> knob = projection.pixelOf(pointOn(shape, face));
        if (!knob) continue;
        const auto fill = facesCamera(shape, face, projection) ? Stroke::Fill::Full : Stroke::Fill::Faint;
        strokes.push_back(disc(*knob, knobRadius, static_cast<Ink>(face.axis), fill));
        strokes.back().isLit = face == lit;
    }
    return strokes;
}

std::unique_ptr<Gesture> beginFaceDrag(Session& session, Face face, const Cursor& cursor) {
    return std::make_unique<FaceDrag>(session, face, cursor);
}

}  // namespace kiln::editor
