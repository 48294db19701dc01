#include "scene/mesh/materials.h"

#include <algorithm>
#include <map>

namespace kiln::scene {

std::vector<MeshMaterial> materialsOf(const FlatScene& flat) {
    std::map<MeshMaterial, size_t> uses;
    for (const uint32_t code : flat.steps) {
        const Finish& finish = flat.finishes[code >> step::recordShift];
        if ((code & step::closes) == 0)
            ++uses[{finish.color.w, finish.metalness, finish.emission, finish.transmission}];
    }
    std::vector<MeshMaterial> materials;
    materials.reserve(uses.size());
    for (const auto& [material, count] : uses) materials.push_back(material);
    std::ranges::sort(materials, std::greater(),
                      [&](const MeshMaterial& material) { return std::pair(uses[material], material); });
    materials.resize(std::min(materials.size(), maxMeshMaterials));
    return materials;
}

size_t nearestMaterial(const std::vector<MeshMaterial>& materials, const Sample& sample) {
    const auto difference = [&](const MeshMaterial& material) {
        return std::abs(material.roughness - sample.color.w) + std::abs(material.metalness - sample.metalness) +
               std::abs(material.emission - sample.emission) + std::abs(material.transmission - sample.transmission);
    };
    return std::ranges::min_element(materials, {}, difference) - materials.begin();
}

}  // namespace kiln::scene
