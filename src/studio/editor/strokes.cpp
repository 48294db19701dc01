#include "studio/editor/strokes.h"

#include <cmath>

#include "scene/shapes/splines.h"

namespace kiln::editor {
namespace {

constexpr int circleSides = 48;

Path ring(double radius, double y) {
    return circle({0, y, 0}, {radius, 0, 0}, {0, 0, radius});
}

// Two levels of points, and the edges between them.
std::vector<Path> prism(const std::vector<Vec2>& outline, double halfHeight, double topScale) {
    std::vector<Path> paths(2);
    for (size_t i = 0; i <= outline.size(); ++i) {
        const Vec2& point = outline[i % outline.size()];
        paths[0].emplace_back(point.x, -halfHeight, point.y);
        paths[1].emplace_back(point.x * topScale, halfHeight, point.y * topScale);
        paths.push_back({paths[0].back(), paths[1].back()});
    }
    return paths;
}

// Rings at the given radii and heights, and the profile on either side as it is seen from `toEye`.
std::vector<Path> lathed(const std::vector<Vec2>& profile, const std::vector<Vec2>& rings, const Vec3& toEye) {
    const double level = std::hypot(toEye.x, toEye.z);
    const Vec3 aside = level > 1e-9 ? Vec3(toEye.z, 0, -toEye.x) / level : Vec3(1, 0, 0);
    std::vector<Path> paths(2);
    for (const Vec2& point : profile) {
        paths[0].push_back(Vec3(0, point.y, 0) + aside * point.x);
        paths[1].push_back(Vec3(0, point.y, 0) - aside * point.x);
    }
    for (const Vec2& point : rings) paths.push_back(ring(point.x, point.y));
    return paths;
}

// Half of an ellipse, cut at its waist and drawn apart.
std::vector<Vec2> roundProfile(const Vec2& radii, double halfGap) {
    std::vector<Vec2> profile;
    for (const double end : {-1, 1}) {
        for (int step = 0; step <= circleSides / 4; ++step) {
            const double angle = (step * 4.0 / circleSides + std::min(end, 0.0)) * std::numbers::pi / 2;
            profile.emplace_back(radii.x * std::cos(angle), radii.y * std::sin(angle) + end * halfGap);
        }
    }
    return profile;
}

Path helix(const Vec3& half) {
    constexpr int turns = 4;
    Path path;
    for (int step = 0; step <= turns * circleSides; ++step) {
        const double angle = 2 * std::numbers::pi * step / circleSides;
        path.push_back(half * Vec3(std::sin(angle), 2.0 * step / (turns * circleSides) - 1, std::cos(angle)));
    }
    return path;
}

std::vector<Path> pathsOf(const Node& node, const Vec3& toEye) {
    const Vec3 half = localBounds(node).size() / 2.0;
    const std::vector<Vec2> base = {{half.x, half.z}, {-half.x, half.z}, {-half.x, -half.z}, {half.x, -half.z}};
    const std::vector<Vec2> rims = {{half.x, -half.y}, {node.shape == Shape::Cone ? 0 : half.x, half.y}};
    const double halfGap = half.y - half.x;
    switch (node.shape) {
        case Shape::Sphere:
        case Shape::Ellipsoid: return lathed(roundProfile(half, 0), {{half.x, 0}}, toEye);
        case Shape::Capsule:
            return lathed(roundProfile(Vec2(half.x), halfGap), {{half.x, halfGap}, {half.x, -halfGap}}, toEye);
        case Shape::Torus: return {ring(half.x, 0), ring(node.radius - node.tube, 0), ring(node.radius, node.tube)};
        case Shape::Cylinder:
        case Shape::Cone: return lathed(rims, rims, toEye);
        case Shape::Revolve: return lathed(node.points, {node.points[1], node.points[node.points.size() - 2]}, toEye);
        case Shape::Extrude: return prism(node.points, half.y, 1);
        case Shape::Thread: return {helix(half)};
        case Shape::Curve: {
            const std::vector<Vec4> balls = ballsAlong(node);
            return {Path(balls.begin(), balls.end())};
        }
        case Shape::Text: {
            const std::vector<Vec2> letter = {{-4, -5}, {4, -5}, {4, -3}, {1, -3}, {1, 5}, {-1, 5}, {-1, -3}, {-4, -3}};
            std::vector<Path> paths = prism(letter, half.y, 1);
            for (Path& path : paths) {
                for (Vec3& point : path) point *= Vec3(half.x / 5, 1, half.z / 5);
            }
            return paths;
        }
        default: return prism(base, half.y, node.shape == Shape::Pyramid ? 0 : 1);
    }
}

}  // namespace

double Stroke::distanceTo(const Vec2& place) const {
    double nearest = INFINITY;
    bool isInside = false;
    for (size_t i = fill == Fill::None ? 1 : 0; i < points.size(); ++i) {
        const Vec2& from = points[(i + points.size() - 1) % points.size()];
        const Vec2 edge = points[i] - from;
        const Vec2 offset = place - from;
        const double along = glm::clamp(glm::dot(offset, edge) / std::max(glm::dot(edge, edge), 1e-12), 0.0, 1.0);
        nearest = std::min(nearest, glm::length(offset - edge * along));
        if ((from.y > place.y) != (points[i].y > place.y) && offset.x < edge.x * offset.y / edge.y)
            isInside = !isInside;
    }
    return isInside && fill != Fill::None ? 0 : nearest;
}

Path circle(const Vec3& centre, const Vec3& across, const Vec3& up) {
    Path path;
    for (int side = 0; side <= circleSides; ++side) {
        const double angle = 2 * std::numbers::pi * side / circleSides;
        path.push_back(centre + across * std::cos(angle) + up * std::sin(angle));
    }
    return path;
}

Stroke disc(const Vec2& centre, double radius, Ink ink, Stroke::Fill fill) {
    Stroke stroke{.ink = ink, .fill = fill};
    for (const Vec3& point : circle({centre, 0}, {radius, 0, 0}, {0, radius, 0})) stroke.points.emplace_back(point);
    if (fill != Stroke::Fill::None) stroke.points.pop_back();
    return stroke;
}

Stroke projected(const Path& path, const Projection& projection, Stroke style) {
    for (const Vec3& point : path) {
        const std::optional<Vec2> place = projection.pixelOf(point);
        if (!place) return {};
        style.points.push_back(*place);
    }
    return style;
}

Strokes wireOf(const Node& node, const Projection& projection, Ink ink) {
    const Affine placement = parentFromLocal(node);
    Strokes strokes;
    for (Path& path : pathsOf(node, placement.inverse().linear * -projection.forward())) {
        for (Vec3& point : path) point = placement(point);
        strokes.push_back(projected(path, projection, {.ink = ink}));
    }
    return strokes;
}

}  // namespace kiln::editor
