#include "studio/editor/swatches.h"

#include <cmath>

#include "media/picture.h"
#include "studio/control_places.h"
#include "studio/editor/paint.h"

namespace kiln::editor {
namespace {

constexpr int swatchesInRow = 6;
constexpr int swatchRings = 12;
constexpr int swatchSpokes = 32;

// A sky over a dark floor, with one soft lamp.
double roomLight(const Vec3& direction, double blur) {
    const double lamp = glm::distance(direction, glm::normalize(Vec3(-0.55, 0.7, 0.45))) / (0.25 + blur);
    return glm::mix(0.06, 0.55 + 0.3 * direction.y, glm::smoothstep(-0.08 - blur, 0.08 + blur, direction.y + 0.15)) +
           0.9 / std::pow(0.25 + blur, 2) * std::exp(-lamp * lamp) * 0.9;
}

ImU32 shadeOfBall(const MaterialPreset& material, const Vec3& color, const Vec2& place) {
    const Vec3 normal = {place.x, -place.y, std::sqrt(std::max(1 - glm::dot(place, place), 0.0))};
    const Vec3 sight = {0, 0, -1};
    const Vec3 mirrored = glm::reflect(sight, normal);
    const double blur = 2 * material.roughness * material.roughness;
    const double fresnel = 0.04 + 0.7 * std::pow(1 - normal.z, 4);
    const Vec3 bent = glm::reflect(-sight, glm::refract(sight, normal, 1 / defaultIor));
    const double body = glm::mix(roomLight(normal, 1), 0.08 + 0.8 * roomLight(bent, 0.2 + blur), material.transmission);
    const Vec3 light =
        color * (glm::mix(body, roomLight(mirrored, blur), material.metalness) + 0.3 * material.emission * normal.z) +
        fresnel * (material.specular * roomLight(mirrored, blur) + material.coat * roomLight(mirrored, 0));
    const auto shown = [&](int channel) {
        return srgbFromLinear(static_cast<float>(1 - std::exp(-1.2 * light[channel])));
    };
    return ImGui::ColorConvertFloat4ToU32({shown(0), shown(1), shown(2), 1});
}

// As rings of triangles with colours at their corners. The outermost ring fades out, which smooths the edge.
void paintBall(const MaterialPreset& material, const Vec3& color, const Vec2& centre, double radius) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PrimReserve((swatchRings + 1) * swatchSpokes * 6, (swatchRings + 2) * swatchSpokes);
    const unsigned first = list._VtxCurrentIdx;
    for (int ring = 0; ring <= swatchRings + 1; ++ring) {
        const double out = std::sin(std::min(ring, swatchRings) * std::numbers::pi / 2 / swatchRings);
        for (int spoke = 0; spoke < swatchSpokes; ++spoke) {
            const double angle = 2 * std::numbers::pi * spoke / swatchSpokes;
            const Vec2 place = Vec2(std::cos(angle), std::sin(angle)) * out;
            const bool isFringe = ring > swatchRings;
            list.PrimWriteVtx(pointOf(centre + place * (radius + (isFringe ? 1 : 0))), ImGui::GetFontTexUvWhitePixel(),
                              shadeOfBall(material, color, place) & (isFringe ? ~IM_COL32_A_MASK : ~0U));
            if (isFringe) continue;
            const unsigned here = first + ring * swatchSpokes + spoke;
            const unsigned next = first + ring * swatchSpokes + (spoke + 1) % swatchSpokes;
            for (const unsigned corner :
                 {here, next, next + swatchSpokes, here, next + swatchSpokes, here + swatchSpokes})
                list.PrimWriteIdx(static_cast<ImDrawIdx>(corner));
        }
    }
}

}  // namespace

const MaterialPreset* drawSwatches(const scene::Color& color) {
    constexpr float spacing = 3;
    const float side = std::floor((ImGui::GetContentRegionAvail().x + spacing) / swatchesInRow) - spacing;
    const MaterialPreset* clicked = nullptr;
    int number = 0;
    for (const MaterialPreset& preset : materialPresets()) {
        if (number++ % swatchesInRow > 0) ImGui::SameLine(0, spacing);
        ImGui::PushID(preset.name);
        if (ImGui::Button("", {side, side})) clicked = &preset;
        ImGui::PopID();
        paintBall(preset, preset.color.value_or(color).linear(),
                  (placeOf(ImGui::GetItemRectMin()) + placeOf(ImGui::GetItemRectMax())) / 2.0, side / 2 - 5);
        ui::tooltip(preset.name);
        ui::nameControl(preset.name);
    }
    return clicked;
}

}  // namespace kiln::editor
