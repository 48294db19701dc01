#include "scene/edit/tree.h"

#include <algorithm>

#include "scene/keys.h"
#include "scene/shapes/warps.h"

namespace kiln::scene {
namespace {

void visitList(const Nodes& nodes, Placed placed, const std::function<bool(const Placed&)>& visit) {
    for (const NodePtr& node : nodes) {
        placed.node = node;
        if (visit(placed) && !node->children.empty())
            visitList(node->children, {nullptr, node->id, placed.inner(), placed.depth + 1}, visit);
    }
}

void findSelected(const Nodes& nodes, const Placed& within, const Selection& selection, std::vector<Placed>& found) {
    for (const NodePtr& node : nodes) {
        if (found.size() == selection.size()) return;
        if (isSelected(selection, node->id)) {
            found.push_back({node, within.group, within.outer, within.depth});
        } else if (!node->children.empty()) {
            findSelected(node->children, {nullptr, node->id, within.outer.inside(*node), within.depth + 1}, selection,
                         found);
        }
    }
}

bool isSame(const Nodes& first, const Nodes& second) {
    return std::ranges::equal(first, second, [](const NodePtr& a, const NodePtr& b) {
        return a == b || (a->id == b->id && a->name == b->name && a->shape == b->shape && hasSameKeys(*a, *b) &&
                          isSame(a->children, b->children));
    });
}

}  // namespace

Selection selectionOf(std::vector<NodeId> ids) {
    std::ranges::sort(ids);
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    return ids;
}

Selection selectionOf(const Nodes& nodes) {
    std::vector<NodeId> ids;
    ids.reserve(nodes.size());
    for (const NodePtr& node : nodes) ids.push_back(node->id);
    return selectionOf(std::move(ids));
}

bool isSelected(const Selection& selection, NodeId id) {
    return std::ranges::binary_search(selection, id);
}

Frame Frame::inside(const Node& node) const {
    Mat3 turn = rotationFromDegrees(node.rotation);
    for (int axis = 0; axis < 3; ++axis) turn[axis] *= glm::sign(node.scale[axis]);
    return {worldFromLocal * parentFromLocal(node), axes * turn, distanceScale * smallest(glm::abs(node.scale))};
}

void forEachNode(const Document& document, const std::function<bool(const Placed&)>& visit) {
    visitList(document.nodes, {}, visit);
}

std::optional<Placed> findNode(const Document& document, NodeId id) {
    const std::vector<Placed> found = outermost(document, {id});
    return found.empty() ? std::nullopt : std::optional(found.front());
}

std::vector<Placed> outermost(const Document& document, const Selection& selection) {
    std::vector<Placed> found;
    findSelected(document.nodes, {}, selection, found);
    return found;
}

NodeId rootOf(const Document& document, NodeId id) {
    NodeId root = 0;
    NodeId found = 0;
    forEachNode(document, [&](const Placed& placed) {
        if (placed.depth == 0) root = placed.node->id;
        if (placed.node->id == id) found = root;
        return found == 0;
    });
    return found;
}

Box worldBounds(const Placed& placed) {
    const Frame frame = placed.inner();
    Box box;
    if (isWarped(*placed.node)) return boundsOf(warpedBounds(*placed.node), frame.worldFromLocal);
    if (placed.node->shape != Shape::Group) box = boundsOf(localBounds(*placed.node), frame.worldFromLocal);
    for (const NodePtr& child : placed.node->children) {
        if (child->op == Op::Add) box.include(worldBounds({.node = child, .outer = frame}));
    }
    return box;
}

bool isSame(const Document& a, const Document& b) {
    const bool hasSameEnvironment =
        a.environment && b.environment ? hasSameKeys(*a.environment, *b.environment) : !a.environment && !b.environment;
    return hasSameKeys(a, b) && hasSameEnvironment && a.variables == b.variables && a.camera == b.camera &&
           hasSameKeys(a.ground, b.ground) && hasSameKeys(a.exportSettings, b.exportSettings) &&
           std::ranges::equal(a.lights, b.lights, hasSameKeys<Light>) && isSame(a.nodes, b.nodes);
}

}  // namespace kiln::scene
