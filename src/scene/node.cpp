#include "scene/node.h"

#include <algorithm>
#include <atomic>

#include "media/picture.h"
#include "scene/shapes/imports.h"
#include "scene/shapes/splines.h"

namespace kiln::scene {

using Names = std::vector<std::string>;

const Names& namesOf(Shape) {
    static const Names names = {"box",     "sphere",    "torus",   "cylinder", "cone",  "pyramid",
                                "capsule", "ellipsoid", "extrude", "revolve",  "curve", "thread",
                                "text",    "svg",       "mesh",    "code",     "group"};
    return names;
}

const Names& namesOf(Op) {
    static const Names names = {"add", "subtract", "intersect", "paint"};
    return names;
}

const Names& namesOf(Join) {
    static const Names names = {"round", "chamfer"};
    return names;
}

const Names& namesOf(Axis) {
    static const Names names = {"x", "y", "z"};
    return names;
}

const Names& namesOf(Unit) {
    static const Names names = {"none", "mm", "cm", "m", "in"};
    return names;
}

Vec3 Color::linear() const {
    static const std::array<double, 256> table = [] {
        std::array<double, 256> values{};
        for (int code = 0; code < 256; ++code) values[code] = linearFromSrgb(static_cast<float>(code) / 255);
        return values;
    }();
    return {table[channels[0]], table[channels[1]], table[channels[2]]};
}

NodeId newNodeId() {
    static std::atomic<NodeId> last = 0;
    return ++last;
}

Node defaultNode(Shape shape) {
    Node node{.shape = shape};
    if (shape == Shape::Torus) node.radius = 0.375;
    if (shape == Shape::Capsule) node.radius = 0.25;
    if (shape == Shape::Extrude)
        node.points = {{0.5, 0}, {0.25, 0.433}, {-0.25, 0.433}, {-0.5, 0}, {-0.25, -0.433}, {0.25, -0.433}};
    if (shape == Shape::Revolve) node.points = {{0, -0.5}, {0.3, -0.5}, {0.5, -0.1}, {0.2, 0.3}, {0.3, 0.5}, {0, 0.5}};
    if (shape == Shape::Curve)
        node.controlPoints = {{-0.35, -0.35, 0, 0.15}, {0.15, -0.1, 0, 0.1}, {0.3, 0.45, 0, 0.05}};
    if (hasOutlineSize(shape)) node.height = 0.2;
    return node;
}

double defaultAbsorption(Unit unit) {
    return unit == Unit::Millimetre ? 0.1 : 1;
}

bool hasSize(Shape shape) {
    return shape == Shape::Box || shape == Shape::Pyramid || shape == Shape::Ellipsoid;
}

bool hasRadius(Shape shape) {
    return shape == Shape::Sphere || shape == Shape::Torus || shape == Shape::Cylinder || shape == Shape::Cone ||
           shape == Shape::Capsule;
}

bool hasHeight(Shape shape) {
    return shape == Shape::Cylinder || shape == Shape::Cone || shape == Shape::Capsule || shape == Shape::Extrude ||
           shape == Shape::Thread || hasOutlineSize(shape);
}

bool hasOutlineSize(Shape shape) {
    return shape == Shape::Text || shape == Shape::Svg;
}

bool hasFile(Shape shape) {
    return shape == Shape::Svg || shape == Shape::Mesh || shape == Shape::Code;
}

bool hasRounding(Shape shape) {
    return shape != Shape::Group && shape != Shape::Thread;
}

bool hasChamfer(Shape shape) {
    return shape == Shape::Box || shape == Shape::Pyramid || shape == Shape::Revolve || shape == Shape::Group ||
           (hasHeight(shape) && shape != Shape::Capsule);
}

bool hasPoints(Shape shape) {
    return shape == Shape::Extrude || shape == Shape::Revolve;
}

Affine parentFromLocal(const Node& node) {
    Mat3 linear = rotationFromDegrees(node.rotation);
    for (int axis = 0; axis < 3; ++axis) linear[axis] *= node.scale[axis];
    return {linear, node.position + (node.pivot - linear * node.pivot)};
}

Box localBounds(const Node& node) {
    const auto centred = [](const Vec3& half) { return Box{-half, half}; };
    const double radius = node.radius;
    const ShapeTable* table = node.imported ? node.imported->table.get() : nullptr;
    Box box;
    switch (node.shape) {
        case Shape::Sphere: return centred(Vec3(radius));
        case Shape::Torus: return centred(Vec3(radius, 0, radius) + node.tube);
        case Shape::Cylinder:
        case Shape::Cone: return centred({radius, node.height / 2, radius});
        case Shape::Capsule: return centred({radius, std::max(node.height / 2, radius), radius});
        case Shape::Code: return node.bounds.grown(Vec3(node.rounding));
        case Shape::Extrude:
            for (const Vec2& point : curvedOutline(node)) box.include(Vec3(point.x, 0, point.y));
            return box.grown({node.rounding, node.height / 2, node.rounding});
        case Shape::Revolve:
            for (const Vec2& point : curvedOutline(node))
                box.include({{-point.x, point.y, -point.x}, {point.x, point.y, point.x}});
            return box.grown(Vec3(node.rounding));
        case Shape::Curve:
            for (const Vec4& ball : ballsAlong(node)) box.include(Box{Vec3(ball) - ball.w, Vec3(ball) + ball.w});
            return box.grown(Vec3(node.rounding));
        case Shape::Thread: return centred(Vec3(node.diameter, node.height, node.diameter) / 2.0);
        case Shape::Text:
        case Shape::Svg: {
            const Vec3 half = (table ? table->bounds.high : Vec3(0.5)) * node.outlineSize + node.rounding;
            return centred({half.x, node.height / 2, half.z});
        }
        case Shape::Mesh: return table ? table->bounds.grown(Vec3(node.rounding)) : centred(Vec3(0.5));
        default: return centred(node.size / 2.0);
    }
}

const std::string& labelOf(const Node& node) {
    return node.name.empty() ? nameOf(node.shape) : node.name;
}

}  // namespace kiln::scene
