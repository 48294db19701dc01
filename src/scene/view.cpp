#include "scene/view.h"

#include <algorithm>
#include <cmath>

namespace kiln::scene {
namespace {

double halfSlope(const Camera& camera) {
    return std::tan(camera.fov / 2 * radiansPerDegree);
}

}  // namespace

double groundHeight(const Document& document, const FlatScene& flat) {
    return document.ground.height.value_or(std::min(flat.shapeBounds.low.y, 0.0));
}

Look lookOf(const Document& document, const FlatScene& flat, const Camera& camera) {
    const auto direction = [](const Light& light) { return glm::vec4(glm::normalize(light.direction), 0); };
    const auto color = [](const Light& light) { return glm::vec4(light.color.linear() * light.intensity * 1.5, 0); };
    // Fog begins behind the target, and is thin as far as the back of the scene.
    const double range = glm::distance(camera.position, camera.target);
    const double across = flat.bounds.isEmpty() ? 0 : glm::length(flat.shapeBounds.size());
    const bool hasGround = document.ground.visible && !flat.bounds.isEmpty();
    const auto& [key, fill] = document.lights;
    return {glm::vec4(camera.position, halfSlope(camera)),
            glm::vec4(camera.target, camera.orthographic ? 1 : 0),
            direction(key),
            color(key),
            direction(fill),
            color(fill),
            glm::vec4(document.background.linear(), document.fog / (1.5 * std::max(range, across))),
            glm::vec4(document.ground.color.linear(), hasGround ? 1 : 0),
            glm::vec4(groundHeight(document, flat), document.ground.grid, range, 0)};
}

Camera cameraOf(const Document& document, const FlatScene& flat, double aspect) {
    return document.camera ? *document.camera : framing({}, flat.shapeBounds, aspect);
}

Camera framing(Camera camera, const Box& box, double aspect) {
    if (box.isEmpty()) return camera;
    const double radius = std::max(glm::length(box.size()) / 2, 10 * minLength);
    const double range = 1.05 * radius / std::sin(std::atan(halfSlope(camera) * std::min(aspect, 1.0)));
    camera.position = box.centre() + glm::normalize(camera.position - camera.target) * range;
    camera.target = box.centre();
    return camera;
}

Camera orbited(Camera camera, double yaw, double pitch) {
    if (yaw == 0 && pitch == 0) return camera;
    // Short of straight down, so that the way round is not forgotten.
    constexpr double steepest = std::numbers::pi / 2 - 1e-5;
    const Vec3 offset = camera.position - camera.target;
    yaw += std::atan2(offset.x, offset.z);
    pitch = std::clamp(pitch + std::atan2(offset.y, std::hypot(offset.x, offset.z)), -steepest, steepest);
    const Vec3 direction = {std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
    camera.position = camera.target + direction * glm::length(offset);
    return camera;
}

Projection::Projection(const Camera& camera, const Vec2& size)
    : eye_(camera.position),
      forward_(glm::normalize(camera.target - camera.position)),
      right_(-forward_.z, 0, forward_.x),
      size_(size),
      slope_(2 * halfSlope(camera) / size.y) {
    right_ = glm::dot(right_, right_) > 1e-14 ? glm::normalize(right_) : Vec3(1, 0, 0);
    if (camera.orthographic) fixedDepth_ = glm::distance(camera.position, camera.target);
}

Ray Projection::rayThrough(const Vec2& pixel) const {
    const Vec2 place = (pixel - size_ / 2.0) * slope_;
    const Vec3 aside = right_ * place.x - up() * place.y;
    return fixedDepth_ ? Ray{eye_ + aside * *fixedDepth_, forward_} : Ray{eye_, glm::normalize(forward_ + aside)};
}

double Projection::pixelSizeAt(const Vec3& point) const {
    return slope_ * fixedDepth_.value_or(glm::dot(point - eye_, forward_));
}

std::optional<Vec2> Projection::pixelOf(const Vec3& point) const {
    const double pixel = pixelSizeAt(point);
    if (pixel < 1e-12) return std::nullopt;
    return size_ / 2.0 + Vec2(glm::dot(point - eye_, right_), -glm::dot(point - eye_, up())) / pixel;
}

Probe probeThrough(const Projection& projection, const Vec2& pixel) {
    const Ray ray = projection.rayThrough(pixel);
    const double width = projection.pixelSizeAt(ray.origin) / 2;
    const double growth = projection.pixelSizeAt(ray.origin + projection.forward()) / 2 - width;
    return {ray.origin, static_cast<float>(width), ray.direction, static_cast<float>(growth)};
}

}  // namespace kiln::scene
