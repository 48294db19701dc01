#include "scene/view.h"

#include <algorithm>
#include <cmath>

namespace kiln::scene {
namespace {

double halfSlope(const Camera& camera) {
    return std::tan(camera.fov / 2 * radiansPerDegree);
}

}  // namespace

std::vector<QuickLight> quickLightsOf(const Scene& scene) {
    const Document& document = *scene.document;
    const Vec3 middle = scene.bounds().isEmpty() ? Vec3(0) : scene.bounds().centre();
    std::vector<QuickLight> lights;
    for (const Light& light : document.lights) {
        const Vec3 towards = light.position ? *light.position - middle : light.direction;
        const double distance = light.position ? std::max(glm::length(towards), light.radius) : 1;
        lights.push_back({glm::length(towards) > 0 ? glm::normalize(towards) : Vec3(0, 1, 0),
                          brightnessOf(light) / (distance * distance), &light});
    }
    if (scene.environment) {
        const EnvironmentLight& environment = *document.environment;
        lights.push_back({rotationFromDegrees({0, environment.rotation, 0}) * scene.environment->keyDirection,
                          scene.environment->keyColor * environment.color.linear() * environment.intensity});
    }
    if (scene.environment || lights.size() > 2)
        std::ranges::sort(lights, {},
                          [](const QuickLight& light) { return std::pair(-luminance(light.color), light.source); });
    lights.resize(std::max<size_t>(lights.size(), 2));
    return lights;
}

double groundHeight(const Scene& scene) {
    return scene.document->ground.height.value_or(std::min(scene.bounds().low.y, 0.0));
}

std::optional<double> distanceToGround(const Scene& scene, const Ray& ray) {
    const double above = ray.origin.y - groundHeight(scene);
    if (!scene.document->ground.visible || above <= 0 || ray.direction.y > -1e-6) return std::nullopt;
    return above / -ray.direction.y;
}

Vec3 brightnessOf(const Light& light) {
    return light.color.linear() * light.intensity * 1.5;
}

Look lookOf(const Scene& scene, const Camera& camera) {
    const Document& document = *scene.document;
    const double exposure = std::exp2(document.exposure);
    const std::vector<QuickLight> lights = quickLightsOf(scene);
    Vec3 above(0);
    Vec3 below(0);
    if (scene.environment) {
        const Vec3 tint = document.environment->color.linear() * document.environment->intensity;
        above = scene.environment->above * tint;
        below = scene.environment->below * tint;
    }
    // A light's mean over a ball is a quarter of its brightest.
    for (const QuickLight& light : std::span(lights).subspan(2)) {
        above += light.color * (0.25 * (1 + light.direction.y));
        below += light.color * (0.25 * (1 - light.direction.y));
    }

    // Fog begins behind the target, and is thin as far as the back of the scene.
    const double range = glm::distance(camera.position, camera.target);
    const double across = scene.bounds().isEmpty() ? 0 : glm::length(scene.bounds().size());
    const bool hasGround = document.ground.visible && !scene.bounds().isEmpty();
    const double backdrop = isTransparent(document) ? 1 : scene.environment && !document.background ? -1 : 0;
    const auto single = [](double number) { return static_cast<float>(number); };
    return {.eye = camera.position,
            .tanHalfFov = single(halfSlope(camera)),
            .target = camera.target,
            .isOrthographic = camera.orthographic ? 1.0F : 0.0F,
            .keyDirection = lights[0].direction,
            .groundHeight = single(groundHeight(scene)),
            .keyColor = lights[0].color * exposure,
            .gridSpacing = single(document.ground.grid),
            .fillDirection = lights[1].direction,
            .targetDistance = single(range),
            .fillColor = lights[1].color * exposure,
            .backdrop = single(backdrop),
            .background = document.background.value_or(Background()).color.linear(),
            .fogDensity = single(document.fog / (1.5 * std::max(range, across))),
            .groundColor = document.ground.color.linear(),
            .hasGround = hasGround ? 1.0F : 0.0F,
            .skyAbove = above,
            .hasEnvironment = scene.environment ? 1.0F : 0.0F,
            .skyBelow = below,
            .exposure = single(exposure)};
}

Camera cameraOf(const Scene& scene, double aspect) {
    return scene.document->camera ? *scene.document->camera : framing({}, scene.bounds(), aspect);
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
