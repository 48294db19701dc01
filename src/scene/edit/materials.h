#pragma once

#include "scene/document.h"

namespace kiln::scene {

struct MaterialPreset {
    const char* name = "";
    // Left empty, a node keeps its own.
    std::optional<Color> color;
    double roughness = defaultRoughness;
    double metalness = 0;
    double specular = 1;
    double coat = 0;
    double transmission = 0;
    double emission = 0;
};

const std::vector<MaterialPreset>& materialPresets();

// The node gets every key, so that it takes none from its group. Glass shows its colour after `thickness`.
void applyMaterial(Node& node, const MaterialPreset& preset, double thickness);
// It then takes the material of its group.
void clearMaterial(Node& node);
bool hasMaterial(const Node& node);

}  // namespace kiln::scene
