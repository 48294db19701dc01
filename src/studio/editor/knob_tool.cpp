#include "studio/editor/knob_tool.h"

#include "scene/edit/points.h"
#include "scene/keys.h"
#include "scene/shapes/warps.h"

namespace kiln::editor {
namespace {

// In points.
constexpr double knobGrip = 8;
// More would hide the shape.
constexpr size_t mostPointKnobs = 200;

// `right` is the view's, in the node's space.
void addCurveKnobs(std::vector<Knob>& knobs, const Node& curve, const Vec3& right) {
    const std::vector<Vec4>& points = curve.controlPoints;
    for (size_t index = 0; index < std::min(points.size(), mostPointKnobs); ++index) {
        const auto move = [index](Node& node, const Vec3& offset) {
            Vec4& point = node.controlPoints[index];
            point = {tidied(Vec3(point) + offset), point.w};
            return fmt::format("{:g}, {:g}, {:g}", point.x, point.y, point.z);
        };
        const auto widen = [index, right](Node& node, const Vec3& offset) {
            double& radius = node.controlPoints[index].w;
            return fmt::format("{:g}", radius = tidied(Vec3(std::max(radius + glm::dot(offset, right), 0.0))).x);
        };
        knobs.push_back({"Point", points[index], Knob::Look::Point, move, index});
        knobs.push_back({"Radius", Vec3(points[index]) + right * points[index].w, Knob::Look::Diamond, widen, index});
        if ((index + 1 == points.size() && !curve.closed) || points.size() == maxPolygonPoints) continue;
        const Vec4 middle = (points[index] + points[(index + 1) % points.size()]) / 2.0;
        const auto insert = [index, middle](Node& node, const Vec3& offset) {
            insertPoint(node, index + 1, {tidied(Vec3(middle) + offset), tidied(Vec3(middle.w)).x});
            return std::string();
        };
        knobs.push_back({"New point", middle, Knob::Look::Ring, insert, index + 1});
    }
}

// On the top of an extrusion, and in the X and Y of a revolved shape.
void addOutlineKnobs(std::vector<Knob>& knobs, const Node& shape) {
    const bool isRevolved = shape.shape == Shape::Revolve;
    for (size_t index = 0; index < std::min(shape.points.size(), mostPointKnobs); ++index) {
        const Vec2& point = shape.points[index];
        const auto move = [index, isRevolved](Node& node, const Vec3& offset) {
            Vec2& moved = node.points[index];
            moved = tidied({moved + Vec2(offset.x, isRevolved ? offset.y : offset.z), 0});
            return fmt::format("{:g}, {:g}", moved.x, moved.y);
        };
        knobs.push_back(
            {"Point", isRevolved ? Vec3(point, 0) : Vec3(point.x, shape.height / 2, point.y), Knob::Look::Point, move});
    }
}

void addModifierKnobs(std::vector<Knob>& knobs, const Node& shape) {
    const Box box = unwarpedBounds(shape);
    if (box.isEmpty()) return;
    const Vec3 half = glm::max(box.size() / 2.0, minLength);
    // The value changes by `rate` for each unit of a drag along X, and the knob follows it part of the way.
    const auto add = [&](const char* name, double Node::* member, const Vec3& at, double rate, double grain,
                         const Limits& limits) {
        const auto drag = [=](Node& node, const Vec3& offset) {
            node.*member = tidied(Vec3(std::clamp(node.*member + std::round(offset.x * rate / grain) * grain,
                                                  limits.min, limits.max)))
                               .x;
            return fmt::format("{:g}", node.*member);
        };
        const double shift = std::clamp(shape.*member / rate, -2 * largest(half), 2 * largest(half));
        knobs.push_back({name, box.centre() + half * at + Vec3(shift, 0, 0), Knob::Look::Diamond, drag});
    };
    const double above = 1 + 0.25 * largest(half) / half.y;
    add("Taper", &Node::taper, {1, 1, 0}, -1 / half.x, 0.01, taperShare);
    add("Twist", &Node::twist, {0, above, 0}, 90 / largest(half), 1, twistAngle);
    add("Bend", &Node::bend, {0, 2 * above - 1, 0}, 60 / largest(half), 1, bendAngle);
    if (hasChamfer(shape.shape)) add("Chamfer", &Node::chamfer, {1, -1, 0}, -1, minLength, notNegative);
}

std::vector<Knob> knobsOf(const Session& session) {
    std::vector<Knob> knobs;
    if (!session.active()) return knobs;
    const Node& node = *session.active()->node;
    const Vec3 right =
        glm::normalize(session.active()->inner().worldFromLocal.inverse().linear * session.projection().right());
    if (node.shape == Shape::Curve) addCurveKnobs(knobs, node, right);
    if (hasPoints(node.shape)) addOutlineKnobs(knobs, node);
    if (node.shape != Shape::Curve || isWarped(node)) addModifierKnobs(knobs, node);
    return knobs;
}

class KnobDrag : public Gesture {
public:
    KnobDrag(Session& session, Knob knob, const Cursor& cursor)
        : session_(session),
          start_(session.document()),
          shape_(*session.active()),
          knob_(std::move(knob)),
          from_(cursor.place) {
        session.chosenPoint = knob_.point.value_or(0);
    }

    // In the plane that faces the camera.
    void move(const Cursor& cursor) override {
        const Projection projection = session_.projection();
        const Affine worldFromLocal = shape_.inner().worldFromLocal;
        const double pixel = projection.pixelSizeAt(worldFromLocal(knob_.place));
        const Vec2 across = (cursor.place - from_) * pixel;
        Vec3 offset = projection.right() * across.x - projection.up() * across.y;
        for (int axis = 0; axis < 3; ++axis)
            offset[axis] = roundedLength(offset[axis], session_.settings, cursor, pixel);
        session_.propose(changed(start_, {shape_.node->id}, [&](Node& node) {
            value_ = knob_.drag(node, worldFromLocal.inverse().linear * offset);
        }));
    }

    Strokes strokes() const override { return knobStrokes(session_, std::nullopt); }
    std::string readout() const override { return fmt::format("{}  {}", knob_.name, value_); }

private:
    Session& session_;
    Document start_;
    Placed shape_;
    Knob knob_;
    Vec2 from_;
    std::string value_;
};

}  // namespace

std::optional<Knob> knobUnder(const Session& session, const Vec2& place) {
    std::optional<Knob> found;
    double nearest = knobGrip;
    for (Knob& knob : knobsOf(session)) {
        const std::optional<Vec2> shown =
            session.projection().pixelOf(session.active()->inner().worldFromLocal(knob.place));
        if (!shown || glm::distance(*shown, place) >= nearest) continue;
        nearest = glm::distance(*shown, place);
        found = std::move(knob);
    }
    return found;
}

Strokes knobStrokes(const Session& session, std::optional<Vec2> pointer) {
    const std::optional<Knob> lit = pointer ? knobUnder(session, *pointer) : std::nullopt;
    Strokes strokes;
    for (const Knob& knob : knobsOf(session)) {
        const std::optional<Vec2> at =
            session.projection().pixelOf(session.active()->inner().worldFromLocal(knob.place));
        if (!at) continue;
        const Ink ink = knob.point == session.chosenPoint && knob.look == Knob::Look::Point ? Ink::Solid : Ink::Void;
        strokes.push_back(
            knob.look == Knob::Look::Diamond
                ? Stroke{{*at + Vec2(-5, 0), *at + Vec2(0, -5), *at + Vec2(5, 0), *at + Vec2(0, 5)},
                         ink,
                         1,
                         Stroke::Fill::Full}
                : disc(*at, 4, ink, knob.look == Knob::Look::Point ? Stroke::Fill::Full : Stroke::Fill::None));
        strokes.back().isLit = lit && lit->place == knob.place;
    }
    return strokes;
}

std::unique_ptr<Gesture> beginKnobDrag(Session& session, Knob knob, const Cursor& cursor) {
    return std::make_unique<KnobDrag>(session, std::move(knob), cursor);
}

}  // namespace kiln::editor
