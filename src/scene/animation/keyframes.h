#pragma once

#include "expression/expression.h"
#include "scene/edit/tree.h"

// Edits of a document's formulas. What they return has yet to be posed.
namespace kiln::scene {

// The part of a document that a formula belongs to.
struct Owner {
    enum class Kind { Scene, Camera, Ground, Environment, Light, Variable, Node };

    Kind kind = Kind::Scene;
    // An index, or a node's id.
    size_t number = 0;
};

struct OwnedFormula {
    Owner owner;
    Formula formula;
    // Such as "arm rotation x".
    std::string label;
    bool isColor = false;
};

// Of the nodes, only those in or under the selection, unless that is empty.
std::vector<OwnedFormula> formulasOf(const Document& document, const Selection& selection, size_t most);

// In place of any for the same numbers. One with no expression only removes those, and the numbers stay as they are.
Document withFormula(Document document, const Owner& owner, const Formula& formula);
// In place of the first keys(...) that it has. With no keys, the formula goes.
Document withKeys(Document document, const OwnedFormula& owned, std::vector<Key> keys);
// With a key at this time on the position, rotation and scale of each selected node.
Document withPlaceKeyed(Document document, const Selection& selection, double time);

struct KeyedEdit {
    Document document;
    // A key that the edit has changed in vain, since it follows an expression other than keys(...).
    std::string heldKey;
};

// Makes an edit last. `edited` comes from `before`, which is posed at `time`. Each number that differs from what its
// keys give gets a key at that time. With `startsKeys`, so does one that has changed and has no formula, and it keeps
// its old value at time 0.
KeyedEdit keyed(const Document& before, Document edited, double time, bool startsKeys);

}  // namespace kiln::scene
