#pragma once

#include "scene/flat_scene.h"

// A node's shape in the terms of kernels/shapes.glsl.
namespace kiln::scene {

// A shape as the sum of a box, a level disc and a ball, which gives tight bounds however it is turned.
struct Hull {
    Vec3 half{0};
    double disc = 0;
    double ball = 0;
};

struct Geometry {
    Form form = Form::Box;
    glm::vec4 sizes{0};
    Hull hull;
    // From the node's space to the form's.
    Vec3 centre{0};
    Vec3 stretch{1};
    // Of the hull, in the node's space.
    Vec3 middle{0};
    // In the form's space.
    double chamfer = 0;
    // Each form has at most one of these.
    std::vector<Vec2> polygon;
    std::shared_ptr<const ShapeTable> table;
};

// `chamfer` may be its group's. A thread that `cuts` grows by its clearance, and any other shrinks by it.
Geometry geometryOf(const Node& node, double chamfer = 0, bool cuts = false);

inline constexpr std::string_view threadRule = R"(must be at most a quarter of the "diameter")";
bool hasRoomForThread(const Node& node);

// Half the size in the world of the hull, swollen by `margin` in its own space.
Vec3 halfSizeOf(const Hull& hull, const Mat3& rows, double margin);

}  // namespace kiln::scene
