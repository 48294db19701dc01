#pragma once

#include "scene/edit/edits.h"

// Edits that move, turn and stretch the outermost selected nodes. Vectors and points are in the world.
namespace kiln::scene {

// The mean of their origins.
Vec3 pivotOf(const std::vector<Placed>& nodes);

Document translated(Document document, const Selection& selection, const Vec3& offset);
Document rotated(Document document, const Selection& selection, const Vec3& pivot, const Mat3& rotation);
// By a factor along each column of `axes`. A node that lies askew to them stretches along its own axes instead.
Document scaled(Document document, const Selection& selection, const Vec3& pivot, const Mat3& axes,
                const Vec3& factors);

// Lines up their bounds with those of `anchor`: the low sides, the middles or the high sides, as `side` is -1, 0 or 1.
Document aligned(Document document, const Selection& selection, const Placed& anchor, int axis, int side);
// Makes the gaps between their bounds equal. The two outermost stay. Fails with fewer than three.
Document distributed(Document document, const Selection& selection, int axis);

// A side of a shape's bounds.
struct Face {
    int axis = 0;
    // 1 or -1.
    int side = 1;

    bool operator==(const Face&) const = default;
};

// Those that withFaceMoved() can move.
std::vector<Face> facesOf(Shape shape);
// Outwards, by a distance in the shape's own space. The opposite face stays, unless the two share a radius.
Document withFaceMoved(Document document, NodeId id, Face face, double distance);

// The node stays where it is, unless its position has a formula.
Node withPivot(Node node, const Vec3& pivot);

bool hasAnimatedPlace(const Node& node);
// With the numbers that keep it where it is, when it goes from one frame into another. Formulas cannot be converted, so
// a node with an animated place keeps its numbers.
Node reframed(Node node, const Frame& from, const Frame& to);

// Without the digits that arithmetic leaves, so that a file says 0.3 and not 0.30000000000000004.
Vec3 tidied(const Vec3& numbers);

}  // namespace kiln::scene
