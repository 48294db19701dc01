#pragma once

#include "scene/mesh/mesh_editor.h"
#include "scene/mesh/mesh_field.h"

namespace kiln::scene {

// A vertex that is drawn to a sharp edge can pass a neighbour, and turn a triangle over. This flips or collapses an
// edge of each of the `suspects` that faces inwards.
void unfold(Mesh& mesh, MeshField& source, const std::vector<uint32_t>& suspects);
// The same in the middle of other edits. Returns the triangles that have changed or gone.
std::vector<uint32_t> unfold(MeshEditor& editor, MeshField& source, const std::vector<uint32_t>& suspects);

}  // namespace kiln::scene
