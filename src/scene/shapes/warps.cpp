#include "scene/shapes/warps.h"

#include <algorithm>
#include <cmath>

#include "core/notes.h"
#include "scene/flat_scene.h"

namespace kiln::scene {
namespace {

// As in kernels/modifiers.glsl.
enum WarpKind { Taper, Twist, Bend };

// The heights between which a node's warps act.
struct Span {
    double bottom = 0;
    double height = 1;
};

double radiusAboutY(const Box& box) {
    const Vec3 farthest = glm::max(-box.low, box.high);
    return std::hypot(farthest.x, farthest.z);
}

// How far a blend can reach beyond the shapes of a list.
double blendReach(const Nodes& nodes) {
    double own = 0;
    double inner = 0;
    for (const NodePtr& node : nodes) {
        own = std::max(own, node->blend);
        inner = std::max(inner, blendReach(node->children) * largest(glm::abs(node->scale)));
    }
    return own + inner;
}

void setRows(Warp& warp, WarpKind kind, const Box& box, const Span& span, double rate, const Vec3& more) {
    warp.rows = {glm::vec4(box.centre(), kind), glm::vec4(box.size() / 2.0, warp.least),
                 glm::vec4(span.bottom, span.height, rate, 0), glm::vec4(more, 0)};
}

Warp tapered(const Warp& before, const Span& span, double taper) {
    const auto moved = [&](Box box) {
        box.include(boundsOf(box, {Mat3(1 - taper, 0, 0, 0, 1, 0, 0, 0, 1 - taper)}));
        return box;
    };
    const double radius = radiusAboutY(before.cutOff);
    const double slope = std::abs(taper) / span.height * radius;
    const double widest = std::max(1.0, 1 - taper);
    Warp warp{.bounds = moved(before.bounds),
              .cutOff = moved(before.cutOff),
              .least = 1 / (widest + std::sqrt(5.0) * slope),
              .greatest = std::hypot(1.0, slope)};
    setRows(warp, Taper, before.cutOff, span, taper / span.height, {radius, 0, 0});
    return warp;
}

Warp twisted(const Warp& before, const Span& span, double degrees) {
    const auto moved = [](const Box& box) {
        const double radius = radiusAboutY(box);
        return Box{{-radius, box.low.y, -radius}, {radius, box.high.y, radius}};
    };
    // The greater singular value of a shear.
    const auto stretchOf = [](double shear) { return (shear + std::hypot(shear, 2.0)) / 2; };
    const double rate = degrees * radiansPerDegree / span.height;
    Warp warp{.bounds = moved(before.bounds), .cutOff = moved(before.cutOff)};
    warp.least = 1 / stretchOf(std::abs(rate) * radiusAboutY(warp.cutOff));
    warp.greatest = stretchOf(std::abs(rate) * radiusAboutY(before.cutOff));
    setRows(warp, Twist, warp.cutOff, span, rate, Vec3(0));
    return warp;
}

Box bentBox(const Box& box, double bottom, double curvature) {
    constexpr int steps = 128;
    Box bent;
    for (int step = 0; step <= steps; ++step) {
        const double angle = (glm::mix(box.low.y, box.high.y, 1.0 * step / steps) - bottom) * curvature;
        for (const Vec3& corner : {box.low, box.high}) {
            const double radius = 1 / curvature - corner.x;
            bent.include(Vec3(1 / curvature - radius * std::cos(angle), bottom + radius * std::sin(angle), corner.z));
        }
    }
    return bent;
}

// Undoing a bend has no bound at the centre of its circle, and jumps opposite its middle. The field is held to `gap`
// in those places, which are clear of the shape.
Warp bent(const Warp& before, const Span& span, const Node& node) {
    const double side = node.bend > 0 ? 1 : -1;
    const Box& box = before.cutOff;
    const double inner = side > 0 ? box.high.x : -box.low.x;
    const double outer = side > 0 ? box.low.x : -box.high.x;
    const double wanted = std::abs(node.bend) * radiansPerDegree / span.height;
    const double curvature =
        std::min({wanted, 0.9 / std::max(inner, minLength), 1.98 * std::numbers::pi / box.size().y});
    if (curvature < wanted)
        reportOnce(warning(R"("{}" is too thick for its "bend", and is bent as far as it can go)", labelOf(node)));

    const double innerRadius = 1 / curvature - inner;
    const double room = std::min(0.3 * innerRadius, largest(box.size()));
    const double opening = std::min(std::numbers::pi - curvature * box.size().y / 2, std::numbers::pi / 2);
    Warp warp{.bounds = bentBox(before.bounds, span.bottom, side * curvature),
              .cutOff = bentBox(box, span.bottom, side * curvature),
              .least = std::min((innerRadius - room) * curvature, 1.0),
              .greatest = std::max(1 - outer * curvature, 1.0)};
    const double gap = std::min(room, innerRadius * std::sin(opening)) / 2;
    setRows(warp, Bend, warp.cutOff, span, side * curvature,
            {inner + room, gap, (box.centre().y - span.bottom) * curvature});
    return warp;
}

bool isBent(const Node& node) {
    return std::abs(node.bend) > 1e-3;
}

}  // namespace

bool isWarped(const Node& node) {
    return node.taper != 0 || node.twist != 0 || isBent(node);
}

std::vector<Warp> warpsOf(const Node& node) {
    const Box box = unwarpedBounds(node);
    if (box.isEmpty()) return {};
    const Span span = {box.low.y, std::max(box.size().y, minLength)};
    Warp last{.bounds = box,
              .cutOff = box.grown(Vec3(blendReach(node.children) + node.clearance + 0.01 * largest(box.size())))};
    std::vector<Warp> warps;
    if (node.taper != 0) warps.push_back(last = tapered(last, span, node.taper));
    if (node.twist != 0) warps.push_back(last = twisted(last, span, node.twist));
    if (isBent(node)) warps.push_back(bent(last, span, node));
    return warps;
}

Box unwarpedBounds(const Node& node) {
    if (node.shape != Shape::Group) return localBounds(node);
    Box box;
    for (const NodePtr& child : node.children) {
        if (child->hidden || (child->op != Op::Add && child->op != Op::Intersect)) continue;
        const Box own = warpedBounds(*child);
        Box copies;
        for (const Affine& copy : copiesOf(*child)) copies.include(boundsOf(own, copy * parentFromLocal(*child)));
        if (child->op == Op::Add) box.include(copies);
        if (child->op == Op::Intersect) box = overlapOf(box, copies);
    }
    return box;
}

Box warpedBounds(const Node& node) {
    if (!isWarped(node)) return unwarpedBounds(node);
    const std::vector<Warp> warps = warpsOf(node);
    return warps.empty() ? Box() : warps.back().bounds;
}

}  // namespace kiln::scene
