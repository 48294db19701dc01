#include "studio/editor/place_tool.h"

#include <cmath>

#include "core/round_number.h"

namespace kiln::editor {
namespace {

// In points. Within this of the origin, or of the middle of the shape underneath, a new shape lines up with it.
constexpr double magnetReach = 12;
// On another shape it is a little smaller, so that a void leaves a wall.
constexpr double shareOnSurface = 0.8;

struct Spot {
    Hit hit;
    double across = 1;
    // Seen from the side, there is no ground to stand on, and a shape is centred on the click.
    bool isInAir = false;
};

Vec3 straightened(const Vec3& normal, double withinDegrees) {
    const double least = std::sin(withinDegrees * radiansPerDegree);
    return glm::normalize(normal * glm::step(least, glm::abs(normal)));
}

Spot spotUnder(Session& session, const Cursor& cursor) {
    const Projection projection = session.projection();
    const bool snaps = cursor.snaps(session.settings);
    Hit hit = session.pick({cursor.place}).front();
    if (hit.node == 0) hit = groundUnder(session, cursor.place);
    hit.normal = straightened(hit.normal, snaps ? 10 : 1);
    const auto onSurface = [&](const Vec3& point) {
        return point - hit.normal * glm::dot(point - hit.point, hit.normal);
    };

    const double pixel = projection.pixelSizeAt(hit.point);
    const auto rounded = [&](const Vec3& point, const Cursor& how) {
        const auto round = [&](double length) { return roundedLength(length, session.settings, how, pixel); };
        return Vec3(round(point.x), round(point.y), round(point.z));
    };
    const Vec3 middle = onSurface(findNode(session.document(), hit.node).value_or(Placed{sealed({})}).origin());
    // Measured on the screen, since a top that is seen at a slant is only a few points deep there.
    const std::optional<Vec2> shown = projection.pixelOf(middle);
    const bool isDrawnIn = shown && glm::distance(*shown, cursor.place) < magnetReach;
    const Cursor unsnapped = {.hasCtrl = session.settings.snaps};
    hit.point = rounded(isDrawnIn ? middle : onSurface(rounded(hit.point, cursor)), unsnapped);
    const bool isInAir = hit.node == 0 && session.viewpoint.axis().value_or(1) != 1;
    if (hit.node == 0) hit.normal = {0, 1, 0};
    return {hit, sizeToSuit(session.viewpoint) * (hit.node == 0 ? 1 : shareOnSurface), isInAir};
}

// Turns Y to `up`, keeping X level.
Mat3 standingOn(const Vec3& up) {
    const Vec3 level = {up.z, 0, -up.x};
    const Vec3 x = glm::length(level) > 1e-9 ? glm::normalize(level) : Vec3(1, 0, 0);
    return {x, up, glm::cross(x, up)};
}

Node shapeAt(Shape shape, const Spot& spot, bool isVoid) {
    Node node = newShape(shape, spot.across);
    const Vec3& normal = spot.hit.normal;
    const double height = localBounds(node).size().y;
    Mat3 turn = standingOn(normal);
    // A solid sinks a little, so that it holds on to a curved surface.
    double lift = spot.hit.node == 0 ? height / 2 : height * 0.4;
    if (isVoid) {
        node.op = Op::Subtract;
        const bool digs = spot.hit.node != 0 && (shape == Shape::Box || shape == Shape::Cylinder ||
                                                 shape == Shape::Extrude || shape == Shape::Thread);
        if (digs) node.height = node.size.y = height * 1.25;
        lift = digs ? -height / 2 : 0;
    } else if (shape == Shape::Torus && std::abs(normal.y) < 0.7) {
        // It stands out of a wall as a handle does.
        turn = {turn[1], -turn[0], turn[2]};
        node.tube /= 2;
        node.radius = spot.across * 0.35;
        lift = 0;
    }
    node.position = tidied(spot.hit.point + normal * (spot.isInAir ? 0 : lift));
    node.rotation = glm::round(degreesFromRotation(turn) * 100.0) / 100.0;
    const Vec3 lengths = tidied({node.radius, node.tube, node.height});
    std::tie(node.radius, node.tube, node.height) = std::tie(lengths.x, lengths.y, lengths.z);
    node.size = tidied(node.size);
    return node;
}

Strokes wireAt(const Session& session, Shape shape, const Spot& spot) {
    const bool isVoid = session.settings.placesVoids;
    const Projection projection = session.projection();
    const Ink ink = isVoid ? Ink::Void : Ink::Solid;
    Strokes strokes = wireOf(shapeAt(shape, spot, isVoid), projection, ink);
    if (const auto place = projection.pixelOf(spot.hit.point)) strokes.push_back(disc(*place, 2, ink));
    return strokes;
}

class Placement : public Gesture {
public:
    Placement(Session& session, Shape shape, const Cursor& cursor)
        : session_(session), shape_(shape), spot_(spotUnder(session, cursor)), from_(cursor.place) {}

    void move(const Cursor& cursor) override {
        const double dragged = glm::distance(cursor.place, from_);
        isSizing_ = isSizing_ || dragged > 2 * clickSlack;
        if (!isSizing_) return;
        const double pixel = session_.projection().pixelSizeAt(spot_.hit.point);
        const double across = roundedLength(2 * dragged * pixel, session_.settings, cursor, 2 * pixel);
        if (across > 0) spot_.across = across;
    }

    void finish() override {
        session_.propose(withPlaced(session_, shapeAt(shape_, spot_, session_.settings.placesVoids), spot_.hit.node));
    }

    Strokes strokes() const override { return wireAt(session_, shape_, spot_); }
    std::string readout() const override { return fmt::format("{:g} across", spot_.across); }

private:
    Session& session_;
    Shape shape_;
    Spot spot_;
    Vec2 from_;
    bool isSizing_ = false;
};

}  // namespace

double sizeToSuit(const Viewpoint& viewpoint) {
    return nearestRoundNumber(viewpoint.span() / 4);
}

Hit groundUnder(const Session& session, const Vec2& place) {
    const Projection projection = session.projection();
    const Ray ray = projection.rayThrough(place);
    const Vec3 origin = {0, session.document().ground.height.value_or(0), 0};
    if (const std::optional<int> axis = session.viewpoint.axis(); axis && *axis != 1)
        return {0, ray.at(-ray.origin[*axis] / ray.direction[*axis]), -projection.forward()};
    if (const std::optional<Vec3> point = pointOnPlane(ray, origin, {0, 1, 0})) return {.point = *point};
    // Above the horizon, it goes as deep as the camera's target.
    const Vec3& target = session.viewpoint.camera().target;
    return {0, pointOnPlane(ray, target, projection.forward()).value_or(target), -projection.forward()};
}

// A solid follows what it stands on, so that the voids which cut that cut it too. A void cuts everything. On a part,
// either joins that part.
Draft withPlaced(const Session& session, Node node, NodeId under) {
    const Document& document = session.document();
    const bool isVoid = session.settings.placesVoids;
    std::optional<Placed> around = findNode(document, under);
    if (around && !isVoid) {
        node.color = around->node->color;
        node.roughness = around->node->roughness;
        node.metalness = around->node->metalness;
    }
    // A blend would blur lettering and spoil a fit.
    if (!hasOutlineSize(node.shape) && node.shape != Shape::Thread) node.blend = session.settings.lastBlend;
    while (around && (!around->node->part || around->node->shape != Shape::Group))
        around = findNode(document, around->group);
    if (!around) return added(document, {sealed(std::move(node))}, {isVoid ? 0 : rootOf(document, under)});
    return added(document, {sealed(reframed(std::move(node), {}, around->inner()))},
                 {around->node->id, Slot::Side::Inside});
}

Node newShape(Shape shape, double across) {
    Node node = defaultNode(shape);
    if (shape == Shape::Ellipsoid) node.size.y = 0.6;
    if (shape == Shape::Extrude) node.height = 0.6;
    node.size *= across;
    node.radius *= across;
    node.tube *= across;
    node.height *= across;
    if (hasOutlineSize(shape)) node.height = across / 10;
    const Vec3 lengths = tidied(Vec3(shape == Shape::Text ? 0.5 : 1, node.diameter, node.pitch) * across);
    std::tie(node.outlineSize, node.diameter, node.pitch) = std::tie(lengths.x, lengths.y, lengths.z);
    for (Vec4& point : node.controlPoints) point *= across;
    for (Vec2& point : node.points) point = tidied({point * across, 0});
    return node;
}

Strokes placementPreview(Session& session, Shape shape, const Cursor& cursor) {
    return wireAt(session, shape, spotUnder(session, cursor));
}

std::unique_ptr<Gesture> beginPlacement(Session& session, Shape shape, const Cursor& cursor) {
    return std::make_unique<Placement>(session, shape, cursor);
}

}  // namespace kiln::editor
