#include "studio/editor/gesture.h"

#include <cmath>

#include "core/round_number.h"

namespace kiln::editor {

double roundedLength(double length, const Settings& settings, const Cursor& cursor, double pixel) {
    const double step = cursor.snaps(settings) ? settings.snapStep : lastDigitStep(std::max(pixel, minLength));
    // Adding zero turns -0 into 0.
    return std::round(length / step) * step + 0.0;
}

double dragAlong(const Projection& projection, const Vec3& point, const Vec3& direction, const Vec2& from,
                 const Vec2& to) {
    // The pointer is followed on the plane through the line that faces the camera best.
    const Vec3 sight = projection.rayThrough(projection.pixelOf(point).value_or(from)).direction;
    const Vec3 facing = sight - direction * glm::dot(sight, direction);
    if (glm::length(facing) < 0.05) return (from.y - to.y) * projection.pixelSizeAt(point);
    const auto start = pointOnPlane(projection.rayThrough(from), point, glm::normalize(facing));
    const auto end = pointOnPlane(projection.rayThrough(to), point, glm::normalize(facing));
    return start && end ? glm::dot(*end - *start, direction) : 0;
}

std::optional<Vec3> pointOnPlane(const Ray& ray, const Vec3& point, const Vec3& normal) {
    const double approach = glm::dot(ray.direction, normal);
    if (std::abs(approach) < 0.02) return std::nullopt;
    const double distance = glm::dot(point - ray.origin, normal) / approach;
    return distance > 0 ? std::optional(ray.at(distance)) : std::nullopt;
}

}  // namespace kiln::editor
