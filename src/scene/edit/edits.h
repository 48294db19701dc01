#pragma once

#include "scene/edit/tree.h"

// Every edit is a function from a document to a document. Nodes that it leaves alone are shared with the original,
// and those that it changes keep their ids and stay within the limits of the file format.
namespace kiln::scene {

// A document, and what is selected in it.
struct Draft {
    Document document;
    Selection selection;
};

// A place in the tree. With no target, it is the end of the scene.
struct Slot {
    enum class Side { Before, After, Inside };

    NodeId target = 0;
    Side side = Side::After;
};

// Calls `change` on each selected node, those inside selected groups included.
Document changed(Document document, const Selection& selection, const std::function<void(Node&)>& change);
// Puts what `replace` returns in the place of each outermost selected node.
Document replaced(Document document, const Selection& selection, const std::function<Nodes(const Placed&)>& replace);
// Finishes a node that has been changed.
NodePtr sealed(Node node);

// The nodes are given new ids, and selected. Fails if groups would nest too deeply, as do moved() and grouped().
Draft added(Document document, const Nodes& nodes, Slot slot = {});
Document removed(Document document, const Selection& selection);
// Each copy follows its original, and has a number after its name.
Draft duplicated(Document document, const Selection& selection);

// These three keep nodes where they are in the world, except that a node cannot be sheared.
Document moved(Document document, const Selection& selection, Slot slot);
// Voids alone make a group that cuts.
Draft grouped(Document document, const Selection& selection);
// A group hands its operation, finish and copies down to its children.
Draft ungrouped(Document document, const Selection& selection);

// The text of a scene that holds just the selected nodes, where they are in the world.
std::string copiedText(const Document& document, const Selection& selection);
// Fails unless the text is a scene.
Draft pasted(Document document, const std::string& text);

}  // namespace kiln::scene
