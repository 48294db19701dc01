#include "scene/geometry.h"

#include <algorithm>
#include <cmath>

#include "scene/shapes/imports.h"
#include "scene/shapes/splines.h"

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

Geometry threadGeometry(const Node& node, bool cuts) {
    const double growth = cuts ? node.clearance : -node.clearance;
    const double radius = node.diameter / 2;
    return {Form::Thread,
            glm::vec4(radius, node.height / 2, std::min(node.pitch, node.diameter / 4), growth),
            {{0, node.height / 2, 0}, radius + std::max(growth, 0.0)}};
}

Geometry importedGeometry(const Node& node, const Box& box) {
    const Vec3 half = box.size() / 2.0;
    const std::shared_ptr<const ShapeTable> table = node.imported ? node.imported->table : nullptr;
    if (!table) return {Form::Box, glm::vec4(half, 0), {half}};
    if (node.shape == Shape::Mesh)
        return {.form = Form::Mesh, .sizes = glm::vec4(0, 0, 0, node.rounding), .hull = {half}, .table = table};
    const double rounding = std::min(node.rounding, half.y);
    return {.form = Form::Outline,
            .sizes = Vec4(0, 0, half.y - rounding, rounding) / node.outlineSize,
            .hull = {half / node.outlineSize},
            .stretch = Vec3(node.outlineSize),
            .table = table};
}

// A curved outline has too many edges to go through them all.
void addPolygon(Geometry& geometry, const Node& node, double chamfer) {
    const bool isRevolved = node.shape == Shape::Revolve;
    geometry.polygon = chamfered(curvedOutline(node), chamfer, isRevolved);
    if (node.smooth.empty()) return;
    geometry.form = isRevolved ? Form::Lathe : Form::Outline;
    geometry.table =
        std::make_shared<const ShapeTable>(outlineTable({std::exchange(geometry.polygon, {})}, isRevolved));
}

Geometry plainGeometry(const Node& node, const Box& box, bool cuts) {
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
        case Shape::Curve:
            return {.form = Form::Curve,
                    .sizes = glm::vec4(0, 0, 0, node.rounding),
                    .hull = {half},
                    .table = std::make_shared<const ShapeTable>(curveTable(ballsAlong(node)))};
        case Shape::Thread: return threadGeometry(node, cuts);
        case Shape::Text:
        case Shape::Svg:
        case Shape::Mesh: return importedGeometry(node, box);
        default: return {Form::Code, glm::vec4(node.bounds.size() / 2.0, node.rounding), {half}, box.centre()};
    }
}

}  // namespace

Geometry geometryOf(const Node& node, double chamfer, bool cuts) {
    const Box box = localBounds(node);
    Geometry geometry = plainGeometry(node, box, cuts);
    geometry.middle = box.centre();
    if (hasPoints(node.shape)) addPolygon(geometry, node, chamfer);
    if (hasChamfer(node.shape) && node.shape != Shape::Revolve)
        geometry.chamfer = std::min(chamfer, smallest(box.size()) / 2) / geometry.stretch.x;
    return geometry;
}

bool hasRoomForThread(const Node& node) {
    return node.pitch <= node.diameter / 4;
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
