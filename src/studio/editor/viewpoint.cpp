#include "studio/editor/viewpoint.h"

#include <algorithm>
#include <cmath>

namespace kiln::editor {
namespace {

constexpr double radiansPerPoint = 0.007;
constexpr double zoomPerStep = 1.2;
// A saved camera must lie within the limits of the file.
constexpr double farthest = maxLength / 4;

}  // namespace

void Viewpoint::set(const Camera& camera) {
    camera_ = camera;
    returnsToPerspective_ = false;
}

Camera Viewpoint::cameraBefore(const Box& scene) const {
    if (!camera_.orthographic) return camera_;
    const Vec3 back = camera_.position - camera_.target;
    const double clear =
        scene.isEmpty() ? 0 : glm::distance(scene.centre(), camera_.target) + glm::length(scene.size());
    const double range = std::max(4 * glm::length(back), clear);
    Camera distant = camera_;
    distant.position = camera_.target + glm::normalize(back) * range;
    distant.fov = 2 * std::atan(span() / 2 / range) / radiansPerDegree;
    return distant;
}

void Viewpoint::orbit(const Vec2& points) {
    if (points == Vec2(0)) return;
    camera_ = orbited(camera_, -points.x * radiansPerPoint, points.y * radiansPerPoint);
    if (std::exchange(returnsToPerspective_, false)) camera_.orthographic = false;
}

void Viewpoint::pan(const Vec2& points) {
    const Projection projection(camera_, size);
    const Vec3 wanted = (projection.up() * points.y - projection.right() * points.x) * (span() / size.y);
    const Vec3 movement = glm::clamp(camera_.target + wanted, -farthest, farthest) - camera_.target;
    camera_.position += movement;
    camera_.target += movement;
}

void Viewpoint::zoom(double steps) {
    const Vec3 back = camera_.position - camera_.target;
    // Nearer than this, single precision could not tell the eye from the target.
    const double nearest = 1e-3 * std::max(glm::length(camera_.target), 0.1);
    const double range = std::clamp(glm::length(back) * std::pow(zoomPerStep, -steps), nearest, farthest);
    camera_.position = camera_.target + glm::normalize(back) * range;
}

void Viewpoint::lookFrom(int axis, int side) {
    const double range = glm::distance(camera_.position, camera_.target);
    camera_.position = camera_.target + (axis == 0 ? Vec3(side, 0, 0) : Vec3(0, 0, axis == 1 ? 1 : side)) * range;
    if (axis == 1) camera_ = orbited(camera_, 0, side * std::numbers::pi / 2);
    if (!std::exchange(camera_.orthographic, true)) returnsToPerspective_ = true;
}

void Viewpoint::toggleOrthographic() {
    camera_.orthographic = !camera_.orthographic;
    returnsToPerspective_ = false;
}

void Viewpoint::frame(const Box& box) {
    camera_ = framing(camera_, box, size.x / size.y);
}

double Viewpoint::span() const {
    return 2 * glm::distance(camera_.position, camera_.target) * std::tan(camera_.fov / 2 * radiansPerDegree);
}

std::optional<int> Viewpoint::axis() const {
    const Vec3 back = glm::normalize(camera_.position - camera_.target);
    for (int along = 0; along < 3; ++along) {
        if (std::abs(back[along]) >= 1 - 1e-8) return along;
    }
    return std::nullopt;
}

std::string Viewpoint::name() const {
    constexpr std::array sides = {"Right", "Left", "Top", "Bottom", "Front", "Back"};
    if (const std::optional<int> along = axis()) {
        return fmt::format("{} {}", sides[2 * *along + (camera_.position[*along] < camera_.target[*along] ? 1 : 0)],
                           camera_.orthographic ? "orthographic" : "perspective");
    }
    return camera_.orthographic ? "Orthographic" : "Perspective";
}

}  // namespace kiln::editor
