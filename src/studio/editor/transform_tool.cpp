#include "studio/editor/transform_tool.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"

namespace kiln::editor {
namespace {

// In points.
constexpr double gizmoRadius = 90;
constexpr double snapDegrees = 5;
constexpr double snapFactor = 0.1;
constexpr double leastFactor = 0.01;
// Shift slows the pointer by this much.
constexpr double fineShare = 0.1;

Axes only(int axis) {
    return {axis == 0, axis == 1, axis == 2};
}

Axes allBut(int axis) {
    return {axis != 0, axis != 1, axis != 2};
}

int countOf(const Axes& axes) {
    return static_cast<int>(std::ranges::count(axes, true));
}

// The axis itself, or a plane's normal.
int oddOneOut(const Axes& axes) {
    return static_cast<int>(std::ranges::find(axes, countOf(axes) == 1) - axes.begin());
}

Mat3 axesOf(const Session& session, bool isLocal) {
    return isLocal && session.active() ? session.active()->inner().axes : Mat3(1);
}

class Gizmo {
public:
    explicit Gizmo(const Session& session)
        : projection_(session.projection()),
          pivot_(pivotOf(session.selected())),
          axes_(axesOf(session, session.settings.usesLocalAxes)),
          radius_(gizmoRadius * projection_.pixelSizeAt(pivot_)),
          centre_(projection_.pixelOf(pivot_)) {}

    std::vector<Handle> handles(Transform transform) const {
        if (!centre_) return {};
        std::vector<Handle> all;
        if (transform == Transform::Move)
            all.push_back({allAxes, {disc(*centre_, 8, Ink::Plain, Stroke::Fill::Faint)}});
        for (int axis = 0; axis < 3; ++axis) {
            const double facing = std::abs(glm::dot(axes_[axis], sight()));
            if (transform == Transform::Rotate) all.push_back(ring(axis));
            if (transform != Transform::Rotate && facing < 0.98) all.push_back(arm(axis, transform));
            if (transform != Transform::Rotate && facing > 0.25) all.push_back(plane(axis));
        }
        if (transform != Transform::Move)
            all.push_back({allAxes, {disc(*centre_, 1.25 * gizmoRadius, Ink::Plain, Stroke::Fill::None)}});
        return all;
    }

private:
    Vec3 sight() const { return projection_.rayThrough(*centre_).direction; }
    Vec3 along(int axis) const { return axes_[axis % 3] * radius_; }

    Handle arm(int axis, Transform transform) const {
        const auto ink = static_cast<Ink>(axis);
        const Stroke shaft = projected({pivot_ + along(axis) * 0.2, pivot_ + along(axis)}, projection_, {{}, ink, 2.5});
        if (shaft.points.empty()) return {};
        const Vec2 end = shaft.points[1];
        const Vec2 out = glm::normalize(end - shaft.points[0]) * 5.0;
        const Vec2 side = {-out.y, out.x};
        Stroke tip = {{end - side, end + out * 3.2, end + side}, ink, 1, Stroke::Fill::Full};
        if (transform == Transform::Scale)
            tip.points = {end - side, end - side + out * 2.0, end + side + out * 2.0, end + side};
        return {only(axis), {shaft, tip}};
    }

    Handle plane(int normal) const {
        Path corners;
        for (const Vec2& at : {Vec2(0.4, 0.4), Vec2(0.62, 0.4), Vec2(0.62, 0.62), Vec2(0.4, 0.62)})
            corners.push_back(pivot_ + along(normal + 1) * at.x + along(normal + 2) * at.y);
        return {allBut(normal),
                {projected(corners, projection_, {{}, static_cast<Ink>(normal), 1, Stroke::Fill::Faint})}};
    }

    // The half that faces the camera, or all of it if it is seen square on.
    Handle ring(int axis) const {
        Vec3 near = axes_[axis] * glm::dot(axes_[axis], sight()) - sight();
        const bool isSquareOn = glm::length(near) < 0.2;
        near = isSquareOn ? along(axis + 1) : glm::normalize(near) * radius_;
        Path path = circle(pivot_, glm::cross(near, axes_[axis]), near);
        if (!isSquareOn) path.resize(path.size() / 2 + 1);
        return {only(axis), {projected(path, projection_, {{}, static_cast<Ink>(axis), 2.5})}};
    }

    Projection projection_;
    Vec3 pivot_;
    Mat3 axes_;
    double radius_;
    std::optional<Vec2> centre_;
};

class TransformGesture : public Gesture {
public:
    TransformGesture(Session& session, Transform transform, Axes axes, const Cursor& cursor)
        : session_(session),
          start_(session.document()),
          transform_(transform),
          axes_(axes),
          isLocal_(session.settings.usesLocalAxes),
          localAxes_(axesOf(session, true)),
          projection_(session.projection()),
          pivot_(pivotOf(session.selected())),
          centre_(projection_.pixelOf(pivot_).value_or(session.viewpoint.size / 2.0)),
          from_(cursor.place),
          to_(cursor.place),
          cursor_(cursor) {}

    void move(const Cursor& cursor) override {
        const double share = cursor.hasShift ? fineShare : 1;
        const Vec2 before = cursor_.place - centre_;
        const Vec2 after = cursor.place - centre_;
        if (glm::length(before) * glm::length(after) > 0)
            swept_ += share * std::atan2(before.y * after.x - before.x * after.y, glm::dot(before, after));
        to_ += (cursor.place - cursor_.place) * share;
        cursor_ = cursor;
        if (transform_ == Transform::Move) proposeMove();
        if (transform_ == Transform::Rotate) proposeRotation();
        if (transform_ == Transform::Scale) proposeScale();
    }

    void press(const KeyPress& press) override {
        const SDL_Keycode key = press.key;
        if (key >= SDLK_x && key <= SDLK_z) constrain(key - SDLK_x, (press.modifiers & KMOD_SHIFT) != 0);
        if (key >= SDLK_0 && key <= SDLK_9) digits_ += static_cast<char>(key);
        if (key >= SDLK_KP_1 && key <= SDLK_KP_0) digits_ += static_cast<char>('0' + (key - SDLK_KP_1 + 1) % 10);
        const bool isPoint = key == SDLK_PERIOD || key == SDLK_COMMA || key == SDLK_KP_PERIOD || key == SDLK_KP_COMMA;
        if (isPoint && digits_.find('.') == std::string::npos) digits_ += '.';
        if (key == SDLK_MINUS || key == SDLK_KP_MINUS) isNegated_ = !isNegated_;
        if (key == SDLK_BACKSPACE && !digits_.empty()) digits_.pop_back();
        move(cursor_);
    }

    Strokes strokes() const override {
        Strokes strokes;
        if (transform_ != Transform::Move) strokes.push_back({{centre_, cursor_.place}, Ink::Plain, 1});
        for (int axis = 0; axis < 3 && axes_ != allAxes; ++axis) {
            const Vec3 near = pivot_ + frame()[axis] * projection_.pixelSizeAt(pivot_);
            const Vec2 slope = projection_.pixelOf(near).value_or(centre_) - centre_;
            if (!axes_[axis] || glm::length(slope) < 1e-3) continue;
            const Vec2 out = glm::normalize(slope) * glm::length(session_.viewpoint.size);
            strokes.push_back({{centre_ - out, centre_ + out}, static_cast<Ink>(axis)});
        }
        return strokes;
    }

    std::string readout() const override {
        constexpr std::array verbs = {"Move", "Rotate", "Scale"};
        std::string text = fmt::format("{}  {}", verbs[static_cast<int>(transform_)], amount_);
        if (axes_ != allAxes) {
            text += fmt::format("   {} {} {}{}{}", transform_ == Transform::Rotate ? "about" : "along",
                                isLocal_ ? "local" : "world", axes_[0] ? "X" : "", axes_[1] ? "Y" : "",
                                axes_[2] ? "Z" : "");
        }
        return digits_.empty() && !isNegated_ ? text : fmt::format("{}   [{}{}]", text, isNegated_ ? "-" : "", digits_);
    }

private:
    Mat3 frame() const { return isLocal_ && axes_ != allAxes ? localAxes_ : Mat3(1); }

    // The same key again changes to the other axes, and a third time frees it.
    void constrain(int axis, bool isPlane) {
        const Axes wanted = isPlane && transform_ != Transform::Rotate ? allBut(axis) : only(axis);
        const bool usual = session_.settings.usesLocalAxes;
        const bool isSecond = axes_ == wanted && isLocal_ == usual;
        axes_ = axes_ == wanted && !isSecond ? allAxes : wanted;
        isLocal_ = usual != isSecond;
    }

    std::optional<double> typed() const {
        if (digits_.empty()) return std::nullopt;
        return parseNumber("0" + digits_).value_or(0) * (isNegated_ ? -1 : 1);
    }

    Vec3 draggedOffset() const {
        if (countOf(axes_) == 1) {
            const Vec3 direction = frame()[oddOneOut(axes_)];
            return direction * dragAlong(projection_, pivot_, direction, from_, to_);
        }
        const Vec3 normal = axes_ == allAxes ? projection_.forward() : frame()[oddOneOut(axes_)];
        const auto start = pointOnPlane(projection_.rayThrough(from_), pivot_, normal);
        const auto end = pointOnPlane(projection_.rayThrough(to_), pivot_, normal);
        if (start && end) return *end - *start;
        const Vec2 across = (to_ - from_) * projection_.pixelSizeAt(pivot_);
        return projection_.right() * across.x - projection_.up() * across.y;
    }

    void proposeMove() {
        Vec3 amounts(0);
        const Vec3 offset = draggedOffset();
        const double pixel = projection_.pixelSizeAt(pivot_);
        for (int axis = 0; axis < 3; ++axis) {
            if (axes_[axis] && !typed())
                amounts[axis] = roundedLength(glm::dot(offset, frame()[axis]), session_.settings, cursor_, pixel);
        }
        if (typed()) amounts[static_cast<int>(std::ranges::find(axes_, true) - axes_.begin())] = *typed();
        amount_ = countOf(axes_) == 1 ? fmt::format("{:g}", amounts[oddOneOut(axes_)])
                                      : fmt::format("{:g}, {:g}, {:g}", amounts.x, amounts.y, amounts.z);
        session_.propose(translated(start_, session_.selection(), frame() * amounts));
    }

    void proposeRotation() {
        const Vec3 axis = axes_ == allAxes ? -projection_.forward() : frame()[oddOneOut(axes_)];
        const bool facesAway = glm::dot(axis, projection_.rayThrough(centre_).direction) > 0;
        const double step = cursor_.snaps(session_.settings) ? snapDegrees : 0.1;
        const double degrees =
            typed().value_or(std::round((facesAway ? -swept_ : swept_) / radiansPerDegree / step) * step);
        amount_ = fmt::format("{:g}°", degrees + 0.0);
        session_.propose(degrees == 0 ? start_
                                      : rotated(start_, session_.selection(), pivot_,
                                                rotationAbout(axis, degrees * radiansPerDegree)));
    }

    void proposeScale() {
        // Close to the pivot, a ratio of distances would leap.
        constexpr double shortestLever = 40;
        const double lever = glm::distance(from_, centre_);
        const double dragged = 1 + (glm::distance(to_, centre_) - lever) / std::max(lever, shortestLever);
        const double step = cursor_.snaps(session_.settings) ? snapFactor : 0.001;
        double factor = typed().value_or(std::max(std::round(dragged / step) * step, std::max(step, leastFactor)));
        // On the way to typing 0.5.
        if (factor == 0) factor = 1;
        amount_ = fmt::format("{:g}", factor);
        const Vec3 factors = {axes_[0] ? factor : 1, axes_[1] ? factor : 1, axes_[2] ? factor : 1};
        session_.propose(scaled(start_, session_.selection(), pivot_, frame(), factors));
    }

    Session& session_;
    Document start_;
    Transform transform_;
    Axes axes_;
    bool isLocal_;
    Mat3 localAxes_;
    Projection projection_;
    Vec3 pivot_;
    Vec2 centre_;
    Vec2 from_;
    Vec2 to_;
    // Radians anticlockwise on the screen.
    double swept_ = 0;
    Cursor cursor_;
    std::string digits_;
    bool isNegated_ = false;
    std::string amount_;
};

}  // namespace

std::vector<Handle> gizmoHandles(const Session& session, Transform transform) {
    return session.selected().empty() ? std::vector<Handle>() : Gizmo(session).handles(transform);
}

std::unique_ptr<Gesture> beginTransform(Session& session, Transform transform, Axes axes, const Cursor& cursor) {
    return std::make_unique<TransformGesture>(session, transform, axes, cursor);
}

}  // namespace kiln::editor
