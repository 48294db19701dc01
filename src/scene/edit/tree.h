#pragma once

#include <functional>

#include "scene/document.h"

// Finding nodes in a document, and where they are in the world.
namespace kiln::scene {

// Sorted.
using Selection = std::vector<NodeId>;

Selection selectionOf(std::vector<NodeId> ids);
Selection selectionOf(const Nodes& nodes);
bool isSelected(const Selection& selection, NodeId id);

// The space inside a node.
struct Frame {
    Affine worldFromLocal;
    // The same without moves and stretches. It may be a reflection.
    Mat3 axes{1};
    // What distances are multiplied by.
    double distanceScale = 1;

    Frame inside(const Node& node) const;
};

struct Placed {
    NodePtr node;
    // 0 at the top level.
    NodeId group = 0;
    // Of that group.
    Frame outer;
    int depth = 0;

    Frame inner() const { return outer.inside(*node); }
    // Where its pivot is.
    Vec3 origin() const { return outer.worldFromLocal(node->position + node->pivot); }
};

// In the order of the file. `visit` returns whether to go on into the node's children.
void forEachNode(const Document& document, const std::function<bool(const Placed&)>& visit);
std::optional<Placed> findNode(const Document& document, NodeId id);
// The selected nodes that are in no selected group.
std::vector<Placed> outermost(const Document& document, const Selection& selection);
// The top-level node that is or holds this one, or 0.
NodeId rootOf(const Document& document, NodeId id);

// Of its shapes, without their copies. A group's voids do not count.
Box worldBounds(const Placed& placed);

// Whether they would be saved alike, and have the same ids.
bool isSame(const Document& a, const Document& b);

}  // namespace kiln::scene
