#include "scene/path/presets.h"

#include <cmath>
#include <functional>

namespace kiln::scene {
namespace {

constexpr Size presetSize = {512, 256};

EnvironmentMap painted(Size size, const std::function<Vec3(const Vec3&)>& lightFrom) {
    std::vector<glm::vec4> texels;
    texels.reserve(size.area());
    for (int row = 0; row < size.height; ++row) {
        for (int column = 0; column < size.width; ++column)
            texels.emplace_back(lightFrom(directionOfTexel(size, column, row)), 1);
    }
    return environmentOf(size, std::move(texels));
}

// A rounded rectangle, 1 away, that is a little brighter in its middle.
struct Softbox {
    Vec3 direction;
    Vec2 half;
    Vec3 radiance;

    Vec3 lightFrom(const Vec3& ray) const {
        const Vec3 ahead = glm::normalize(direction);
        const double along = glm::dot(ray, ahead);
        if (along < 0.1) return Vec3(0);
        const Vec3 right = glm::normalize(Vec3(ahead.z, 0, -ahead.x));
        const Vec2 place = Vec2(glm::dot(ray, right), glm::dot(ray, glm::cross(ahead, right))) / along;
        constexpr double corner = 0.06;
        const double outside = glm::length(glm::max(glm::abs(place) - half + corner, 0.0));
        const double falloff = 1 - 0.2 * glm::dot(place / half, place / half);
        return radiance * (falloff * (1 - glm::smoothstep(corner - 0.02, corner + 0.02, outside)));
    }
};

// A key at the front left, a strip behind on the right, a panel overhead and a weak fill, in a grey room.
Vec3 studioLight(const Vec3& ray) {
    static const std::array<Softbox, 4> boxes = {{{{-0.62, 0.62, 0.5}, {0.36, 0.27}, {10.5, 10, 9.3}},
                                                  {{0.85, 0.42, -0.42}, {0.1, 0.38}, {9, 9.8, 11}},
                                                  {{0.05, 1, -0.25}, {0.45, 0.16}, {3.2, 3.2, 3.3}},
                                                  {{0.75, 0.22, 0.65}, {0.25, 0.25}, {1.2, 1.3, 1.45}}}};
    Vec3 light = glm::mix(Vec3(0.1, 0.1, 0.105), Vec3(0.2, 0.205, 0.22), glm::smoothstep(-0.5, 0.7, ray.y));
    for (const Softbox& box : boxes) light += box.lightFrom(ray);
    return light;
}

// A clear afternoon, with a sun of 4 degrees so that shadows are a little soft.
Vec3 skyLight(const Vec3& ray) {
    const Vec3 toSun = glm::normalize(Vec3(-0.6, 0.62, 0.5));
    const Vec3 sunColor = {1, 0.9, 0.76};
    const Vec3 haze = {0.72, 0.78, 0.86};
    const double fromSun = glm::distance(ray, toSun) / radiansPerDegree;
    const Vec3 air = glm::mix(Vec3(0.11, 0.24, 0.58), haze, std::exp(-4 * std::max(ray.y, 0.0))) +
                     sunColor * (0.9 * std::exp(-fromSun / 14) + 1250 * (1 - glm::smoothstep(1.5, 2.5, fromSun)));
    return glm::mix(air, Vec3(0.26, 0.24, 0.22), glm::smoothstep(0.05, 0.6, -ray.y));
}

}  // namespace

std::shared_ptr<const EnvironmentMap> presetEnvironment(Preset preset) {
    if (preset == Preset::Studio) {
        static const auto studio = std::make_shared<const EnvironmentMap>(painted(presetSize, studioLight));
        return studio;
    }
    if (preset == Preset::Sky) {
        static const auto sky = std::make_shared<const EnvironmentMap>(painted(presetSize, skyLight));
        return sky;
    }
    static const auto plain =
        std::make_shared<const EnvironmentMap>(painted({1, 64}, [](const Vec3&) { return Vec3(1); }));
    return plain;
}

EnvironmentMap defaultSky(const Document& document) {
    const Vec3 below = 0.06 + 0.5 * document.ground.color.linear();
    const Vec3 tint = 0.25 * document.background.value_or(Background()).color.linear();
    EnvironmentMap sky = painted({1, 64}, [&](const Vec3& ray) {
        const Vec3 above = Vec3(0.36, 0.39, 0.45) * (1 + 0.5 * ray.y) + tint;
        return 0.6 * glm::mix(below, above, glm::smoothstep(-0.2, 0.2, ray.y));
    });
    // It is so even that rays to it would gain nothing.
    sky.importance = 0;
    return sky;
}

}  // namespace kiln::scene
