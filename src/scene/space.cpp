#include "scene/space.h"

#include <cmath>
#include <glm/matrix.hpp>

namespace kiln::scene {

Box overlapOf(const Box& a, const Box& b) {
    const Box overlap = {glm::max(a.low, b.low), glm::min(a.high, b.high)};
    return overlap.isEmpty() ? Box{} : overlap;
}

Box boundsOf(const Box& box, const Affine& move) {
    Box moved;
    for (int corner = 0; corner < 8 && !box.isEmpty(); ++corner) moved.include(move(box.corner(corner)));
    return moved;
}

Affine Affine::inverse() const {
    const Mat3 inverted = glm::inverse(linear);
    return {inverted, -(inverted * offset)};
}

Mat3 rotationFromDegrees(const Vec3& degrees) {
    if (degrees == Vec3(0)) return Mat3(1);
    const Vec3 angle = degrees * radiansPerDegree;
    const Vec3 s = {std::sin(angle.x), std::sin(angle.y), std::sin(angle.z)};
    const Vec3 c = {std::cos(angle.x), std::cos(angle.y), std::cos(angle.z)};
    return {Vec3(c.y * c.z, c.y * s.z, -s.y), Vec3(s.x * s.y * c.z - c.x * s.z, s.x * s.y * s.z + c.x * c.z, s.x * c.y),
            Vec3(c.x * s.y * c.z + s.x * s.z, c.x * s.y * s.z - s.x * c.z, c.x * c.y)};
}

Vec3 degreesFromRotation(const Mat3& m) {
    const double level = std::hypot(m[0].x, m[0].y);
    const double y = std::atan2(-m[0].z, level);
    // At a quarter turn about Y, the other two turn about one axis.
    if (level < 1e-7) return Vec3(std::atan2(-m[2].y, m[1].y), y, 0) / radiansPerDegree;
    const Vec3 first = Vec3(std::atan2(m[1].z, m[2].z), y, std::atan2(m[0].y, m[0].x)) / radiansPerDegree;
    // Two sets of angles give each rotation. The smaller reads better: (0, 120, 0), not (180, 60, 180).
    const auto opposite = [](double angle) { return angle > 0 ? angle - 180 : angle + 180; };
    const Vec3 second = {opposite(first.x), -opposite(first.y), opposite(first.z)};
    const auto total = [](const Vec3& angles) { return glm::dot(glm::abs(angles), Vec3(1)); };
    return total(second) < total(first) ? second : first;
}

Mat3 rotationAbout(const Vec3& axis, double radians) {
    const Vec3 unit = glm::normalize(axis);
    Mat3 rotation(1);
    for (int column = 0; column < 3; ++column) {
        const Vec3 along = unit * unit[column];
        const Vec3 across = rotation[column] - along;
        rotation[column] = along + across * std::cos(radians) + glm::cross(unit, across) * std::sin(radians);
    }
    return rotation;
}

}  // namespace kiln::scene
