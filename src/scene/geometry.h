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
};

Geometry geometryOf(const Node& node);

// Half the size in the world of the hull, swollen by `margin` in its own space.
Vec3 halfSizeOf(const Hull& hull, const Mat3& rows, double margin);

}  // namespace kiln::scene
