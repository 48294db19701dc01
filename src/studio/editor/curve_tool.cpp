#include "studio/editor/curve_tool.h"

#include "scene/edit/points.h"
#include "studio/editor/place_tool.h"

namespace kiln::editor {
namespace {

struct NextPoint {
    Vec3 place{0};
    double radius = 0;
    // What a new curve starts on.
    NodeId under = 0;
    // The point before it.
    std::optional<Vec3> from;
};

// A curve starts on the surface under the pointer, or from the side in the plane through the origin. It goes on in the
// plane that faces the camera.
NextPoint nextPoint(Session& session, NodeId drawn, const Cursor& cursor) {
    const Projection projection = session.projection();
    NextPoint next;
    if (const std::optional<Placed> curve = findNode(session.document(), drawn)) {
        const Vec4& last = curve->node->controlPoints.back();
        next.from = curve->inner().worldFromLocal(Vec3(last));
        next.place =
            pointOnPlane(projection.rayThrough(cursor.place), *next.from, projection.forward()).value_or(*next.from);
        next.radius = last.w * curve->inner().distanceScale;
    } else {
        const Hit hit = session.pick({cursor.place}).front();
        const bool isOnShape = hit.node != 0 && session.viewpoint.axis().value_or(1) == 1;
        next = {isOnShape ? hit.point : groundUnder(session, cursor.place).point, sizeToSuit(session.viewpoint) / 10,
                hit.node};
    }
    for (int axis = 0; axis < 3; ++axis)
        next.place[axis] =
            roundedLength(next.place[axis], session.settings, cursor, projection.pixelSizeAt(next.place));
    return next;
}

Strokes strokesOf(const NextPoint& next, const Session& session) {
    const Projection projection = session.projection();
    const Ink ink = session.settings.placesVoids ? Ink::Void : Ink::Solid;
    return {projected(circle(next.place, projection.right() * next.radius, projection.up() * next.radius), projection,
                      {.ink = ink}),
            projected({next.from.value_or(next.place), next.place}, projection, {.ink = ink})};
}

class CurvePoint : public Gesture {
public:
    CurvePoint(Session& session, NodeId& drawn, const Cursor& cursor)
        : session_(session), drawn_(drawn), next_(nextPoint(session, drawn, cursor)), from_(cursor.place) {}

    void move(const Cursor& cursor) override {
        const double dragged = glm::distance(cursor.place, from_);
        isSizing_ = isSizing_ || dragged > clickSlack;
        const double pixel = session_.projection().pixelSizeAt(next_.place);
        if (isSizing_)
            next_.radius = std::max(roundedLength(dragged * pixel, session_.settings, cursor, pixel), minLength);
    }

    void finish() override {
        const std::optional<Placed> curve = findNode(session_.document(), drawn_);
        if (!curve) return start();
        const Frame frame = curve->inner();
        const Vec4 point = {tidied(frame.worldFromLocal.inverse()(next_.place)),
                            tidied(Vec3(next_.radius / frame.distanceScale)).x};
        session_.propose(changed(session_.document(), {drawn_}, [&](Node& node) {
            insertPoint(node, node.controlPoints.size(), point);
            // It began as one point twice over.
            if (node.controlPoints[0] == node.controlPoints[1]) removePoint(node, 0);
            session_.chosenPoint = node.controlPoints.size() - 1;
        }));
    }

    Strokes strokes() const override { return strokesOf(next_, session_); }
    std::string readout() const override { return fmt::format("Radius {:g}", next_.radius); }

private:
    void start() {
        Node node = defaultNode(Shape::Curve);
        node.op = session_.settings.placesVoids ? Op::Subtract : Op::Add;
        node.position = tidied(next_.place);
        node.controlPoints.assign(2, Vec4(0, 0, 0, tidied(Vec3(next_.radius)).x));
        session_.propose(withPlaced(session_, std::move(node), next_.under));
        drawn_ = session_.selection().front();
    }

    Session& session_;
    NodeId& drawn_;
    NextPoint next_;
    Vec2 from_;
    bool isSizing_ = false;
};

}  // namespace

std::unique_ptr<Gesture> beginCurvePoint(Session& session, NodeId& drawn, const Cursor& cursor) {
    return std::make_unique<CurvePoint>(session, drawn, cursor);
}

Strokes curvePreview(Session& session, NodeId drawn, const Cursor& cursor) {
    return strokesOf(nextPoint(session, drawn, cursor), session);
}

}  // namespace kiln::editor
