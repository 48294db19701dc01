#pragma once

#include "program/program.h"
#include "render/moment.h"
#include "scene/document.h"

// To pose a document is to give each key that has a formula its value at one moment. The formulas stay, so a posed
// document can be edited, saved and posed again. Nodes that do not change are shared with the original.
namespace kiln::scene {

struct Pose {
    Document document;
    // Of the first value that was beyond its key's limits, with the node, the key and the time. It has been brought
    // within them. Empty if there was none.
    std::string fault;
};

std::vector<Parameter> parametersOf(const Document& document);

// The program's parameters stand for the document's variables.
Pose posed(Document document, const Program& program, const Moment& moment);
// With its own variables, in a clip of its own length.
Pose posedAt(Document document, double time);
Moment momentInClip(const Document& document, double time);

// Of its clip, if it says so or has keys.
std::optional<double> lengthOf(const Document& document);

}  // namespace kiln::scene
