#include "scene/geometry.h"

#include <algorithm>
#include <cmath>

namespace kiln::scene {
namespace {

// Rounding keeps a pointed shape within its size: it shrinks towards the centre of its inscribed ball, then swells.
Geometry pointed(Form form, const Vec3& half, double rounding) {
    const double base = std::min(half.x, half.z);
    const double inscribed = 2 * half.y * base / (base + std::hypot(base, 2 * half.y));
    const double radius = std::min(rounding, inscribed * 0.999);
    const double shrink = 1 - radius / inscribed;
    return {form, glm::vec4(half * shrink, radius), {half}, {0, (inscribed - half.y) * (1 - shrink), 0}};
}

}  // namespace

Geometry geometryOf(const Node& node) {
    const Box box = localBounds(node);
    const Vec3 half = box.size() / 2.0;
    const double rounding = std::min(node.rounding, smallest(half));
    const Vec3 core = half - rounding;
    switch (node.shape) {
        case Shape::Box: return {Form::Box, glm::vec4(core, rounding), {core, 0, rounding}};
        case Shape::Sphere:
        case Shape::Capsule:
            return {Form::Box, glm::vec4(half - node.radius, node.radius), {half - node.radius, 0, node.radius}};
        case Shape::Ellipsoid: return {Form::Box, {0, 0, 0, 1}, {Vec3(0), 0, 1}, Vec3(0), half};
        case Shape::Torus:
            return {Form::Ring, glm::vec4(0, 0, node.radius, node.tube), {Vec3(0), node.radius, node.tube}};
        case Shape::Cylinder:
            return {Form::Ring, glm::vec4(core.x, core.y, 0, rounding), {{0, core.y, 0}, core.x, rounding}};
        case Shape::Cone: return pointed(Form::Cone, half, node.rounding);
        case Shape::Pyramid: return pointed(Form::Pyramid, half, node.rounding);
        case Shape::Extrude: return {Form::Extrude, glm::vec4(0, 0, core.y, rounding), {half}};
        case Shape::Revolve: return {Form::Revolve, glm::vec4(0, 0, 0, node.rounding), {{0, half.y, 0}, half.x}};
        default: return {Form::Code, glm::vec4(node.bounds.size() / 2.0, node.rounding), {half}, box.centre()};
    }
}

Vec3 halfSizeOf(const Hull& hull, const Mat3& rows, double margin) {
    Vec3 extent;
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3& row = rows[axis];
        extent[axis] = glm::dot(glm::abs(row), hull.half) + hull.disc * glm::length(Vec2(row.x, row.z)) +
                       (hull.ball + margin) * glm::length(row);
    }
    return extent;
}

}  // namespace kiln::scene
