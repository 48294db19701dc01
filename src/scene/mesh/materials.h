#pragma once

#include "scene/field.h"
#include "scene/mesh/mesh.h"

namespace kiln::scene {

inline constexpr size_t maxMeshMaterials = 256;

// Those that the most shapes have, up to the limit.
std::vector<MeshMaterial> materialsOf(const FlatScene& flat);
// Materials blend across a join, and a mesh takes whichever is nearer.
size_t nearestMaterial(const std::vector<MeshMaterial>& materials, const Sample& sample);

}  // namespace kiln::scene
