#include "scene/edit/materials.h"

#include <algorithm>
#include <cmath>

#include "core/round_number.h"
#include "scene/keys.h"

namespace kiln::scene {

const std::vector<MaterialPreset>& materialPresets() {
    static const std::vector<MaterialPreset> presets = {
        {.name = "Clay", .roughness = 1, .specular = 0},
        {.name = "Rubber", .color = Color{{0x26, 0x26, 0x29}}, .roughness = 0.65},
        {.name = "Plastic", .roughness = 0.3},
        {.name = "Porcelain", .color = Color{{0xf2, 0xef, 0xe8}}, .coat = 1},
        {.name = "Car paint", .roughness = 0.4, .metalness = 0.6, .coat = 1},
        {.name = "Glow", .roughness = 1, .specular = 0, .emission = 8},
        {.name = "Chrome", .color = Color{{0xe6, 0xe8, 0xeb}}, .roughness = 0.04, .metalness = 1},
        {.name = "Steel", .color = Color{{0xbc, 0xbf, 0xc4}}, .roughness = 0.38, .metalness = 1},
        {.name = "Gold", .color = Color{{0xff, 0xd4, 0x80}}, .roughness = 0.18, .metalness = 1},
        {.name = "Copper", .color = Color{{0xf5, 0xac, 0x8c}}, .roughness = 0.25, .metalness = 1},
        {.name = "Glass", .color = white, .roughness = 0, .transmission = 1},
        {.name = "Frosted glass", .color = Color{{0xdf, 0xf2, 0xf0}}, .roughness = 0.35, .transmission = 1},
    };
    return presets;
}

void applyMaterial(Node& node, const MaterialPreset& preset, double thickness) {
    if (preset.color) node.color = preset.color;
    node.roughness = preset.roughness;
    node.metalness = preset.metalness;
    node.specular = preset.specular;
    node.coat = preset.coat;
    node.transmission = preset.transmission;
    node.emission = preset.emission;
    node.ior.reset();
    node.absorption.reset();
    if (preset.transmission == 0) return;
    const double digit = lastDigitStep(1 / thickness, 2);
    node.absorption = std::round(std::round(1 / thickness / digit) * digit * 1e6) / 1e6;
}

void clearMaterial(Node& node) {
    node.color.reset();
    for (const auto number : materialNumbers) (node.*number).reset();
    std::erase_if(node.formulas, [](const Formula& formula) { return isMaterialKey(formula.key); });
}

bool hasMaterial(const Node& node) {
    return node.color || std::ranges::any_of(materialNumbers, [&](auto number) { return (node.*number).has_value(); });
}

}  // namespace kiln::scene
