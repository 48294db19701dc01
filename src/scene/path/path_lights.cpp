#include "scene/path/path_lights.h"

#include <algorithm>
#include <cmath>

#include "scene/view.h"

namespace kiln::scene {
namespace {

constexpr uint32_t distantLight = 0xFFFFFFFF;
constexpr uint32_t sphereLight = 0xFFFFFFFE;
// A narrower cone would be lost in rounding.
constexpr double leastSine = 0.002;

double powerOf(const PathLight& light) {
    return luminance(light.radiance) * light.place.w * light.place.w;
}

std::vector<PathLight> glowingShapes(const FlatScene& flat, double exposure) {
    std::vector<PathLight> lights;
    for (const uint32_t code : flat.steps) {
        const uint32_t record = code >> step::recordShift;
        const Finish& finish = flat.finishes[record];
        if (finish.emission == 0 || (code & step::keepsFinish) != 0) continue;
        const Footprint& shape = flat.footprints[record];
        const Vec3& half = shape.half;
        // About how much of its bounding sphere it covers, as seen from any side.
        const double cover =
            std::min(glm::dot(half, Vec3(half.y, half.z, half.x)) / (3 * shape.radius * shape.radius), 1.0);
        lights.push_back(
            {glm::vec4(shape.centre, shape.radius), Vec3(finish.color) * (finish.emission * exposure * cover), record});
    }
    std::ranges::sort(lights, {}, [](const PathLight& light) { return std::pair(-powerOf(light), light.source); });
    lights.resize(std::min(lights.size(), maxSampledShapes));
    return lights;
}

}  // namespace

std::vector<PathLight> pathLightsOf(const Scene& scene) {
    const double exposure = std::exp2(scene.document->exposure);
    std::vector<PathLight> lights = glowingShapes(*scene.flat, exposure);
    for (const Light& light : scene.document->lights) {
        const double size =
            light.position ? light.radius : std::max(std::sin(light.angle / 2 * radiansPerDegree), leastSine);
        lights.push_back({glm::vec4(light.position.value_or(glm::normalize(light.direction)), size),
                          brightnessOf(light) * (exposure / (size * size)),
                          light.position ? sphereLight : distantLight});
    }
    std::erase_if(lights, [](const PathLight& light) { return powerOf(light) == 0; });
    return lights;
}

}  // namespace kiln::scene
