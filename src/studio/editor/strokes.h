#pragma once

#include "scene/view.h"

// What tools show over the picture, as plain data. Places are in points from the view's top left.
namespace kiln::editor {

using namespace scene;

// The first three are the axes'.
enum class Ink { X, Y, Z, Plain, Solid, Void };

struct Stroke {
    enum class Fill { None, Faint, Full };

    std::vector<Vec2> points;
    Ink ink = Ink::Plain;
    double width = 1.5;
    // A filled one is convex.
    Fill fill = Fill::None;
    bool isLit = false;

    // 0 inside a filled one.
    double distanceTo(const Vec2& place) const;
};

using Strokes = std::vector<Stroke>;
using Path = std::vector<Vec3>;

// It ends where it began.
Path circle(const Vec3& centre, const Vec3& across, const Vec3& up);
Stroke disc(const Vec2& centre, double radius, Ink ink, Stroke::Fill fill = Stroke::Fill::Full);
// `style` with the path's points. It has none if any is behind the camera.
Stroke projected(const Path& path, const Projection& projection, Stroke style);
// The lines that suggest a shape, where its own numbers put it in the world.
Strokes wireOf(const Node& node, const Projection& projection, Ink ink);

}  // namespace kiln::editor
