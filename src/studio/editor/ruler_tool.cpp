#include "studio/editor/ruler_tool.h"

#include "core/round_number.h"
#include "scene/mesh/mesh_field.h"
#include "studio/editor/place_tool.h"

namespace kiln::editor {
namespace {

// In points.
constexpr double rulerSnap = 7;

// To the surface, if that is near, without leaving the plane.
Vec3 snappedInPlane(Session& session, const Vec3& start, int normalAxis) {
    const double pixel = session.projection().pixelSizeAt(start);
    Vec3 point = start;
    for (int round = 0; round < 4; ++round) {
        Sample sample = session.sampleAt(point, pixel / 50);
        sample.gradient[normalAxis] = 0;
        if (glm::length(sample.gradient) < 0.1F) return point;
        point += stepToSurface(sample);
        if (glm::distance(point, start) > rulerSnap * pixel) return start;
    }
    return point;
}

Vec3 measuredPoint(Session& session, const Vec2& place) {
    const Projection projection = session.projection();
    const Ray ray = projection.rayThrough(place);
    if (session.settings.showsSection) {
        const auto axis = static_cast<int>(session.settings.sectionAxis);
        const Vec3 normal = Mat3(1)[axis];
        if (const auto point = pointOnPlane(ray, normal * session.settings.sectionOffset, normal))
            return snappedInPlane(session, *point, axis);
    }
    if (const std::optional<int> axis = session.viewpoint.axis(); axis && session.viewpoint.camera().orthographic)
        return snappedInPlane(session, ray.at(-ray.origin[*axis] / ray.direction[*axis]), *axis);
    const Hit hit = session.pick({place}).front();
    return hit.node != 0 ? hit.point : groundUnder(session, place).point;
}

class Measuring : public Gesture {
public:
    Measuring(Session& session, std::optional<Ruler>& ruler, const Cursor& cursor) : session_(session), ruler_(ruler) {
        const Vec3 start = measuredPoint(session, cursor.place);
        ruler_ = {start, start};
    }

    void move(const Cursor& cursor) override { ruler_->to = measuredPoint(session_, cursor.place); }
    Strokes strokes() const override { return ruler_->strokes(session_.projection()); }
    std::string readout() const override { return ruler_->readout(session_.document().unit); }

private:
    Session& session_;
    std::optional<Ruler>& ruler_;
};

}  // namespace

Strokes Ruler::strokes(const Projection& projection) const {
    Strokes all = {projected({from, to}, projection, {{}, Ink::Plain, 2})};
    for (const Vec2& end : std::vector(all[0].points)) all.push_back(disc(end, 3, Ink::Solid));
    return all;
}

std::string Ruler::readout(Unit unit) const {
    const double length = glm::distance(from, to);
    const double grain = lastDigitStep(std::max(length, minLength), 4);
    const Vec3 along = glm::round(glm::abs(to - from) / grain) * grain;
    return fmt::format("{:.4g}{}   ({:.4g}, {:.4g}, {:.4g})", length, unit == Unit::None ? "" : " " + nameOf(unit),
                       along.x, along.y, along.z);
}

std::unique_ptr<Gesture> beginMeasuring(Session& session, std::optional<Ruler>& ruler, const Cursor& cursor) {
    return std::make_unique<Measuring>(session, ruler, cursor);
}

}  // namespace kiln::editor
