#pragma once

#include <filesystem>
#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_float4.hpp>

#include "core/geometry.h"
#include "scene/document.h"

namespace kiln::scene {

// A wider panorama is scaled down to this.
inline constexpr int maxEnvironmentWidth = 4096;

// Linear light from every direction, as a panorama whose middle is at -Z, and what is needed to sample it.
struct EnvironmentMap {
    Size size;
    // From the top left.
    std::vector<glm::vec4> texels;
    // Each a power of two.
    Size cells;
    // As in kernels/lights.glsl. They favour the light above the mean, since a BSDF's samples find the rest well.
    std::vector<float> sums;
    // The mean of that excess over all directions.
    double importance = 0;

    // What it makes of a white floor.
    Vec3 onGround{0};
    // For the quick view, it is one distant light and two soft halves.
    Vec3 keyDirection{0, 1, 0};
    Vec3 keyColor{0};
    Vec3 above{0};
    Vec3 below{0};

    // Empty if it is built in.
    std::filesystem::path file;
};

EnvironmentMap environmentOf(Size size, std::vector<glm::vec4> texels);
EnvironmentMap readEnvironment(const std::filesystem::path& path);
// Through the middle of a texel.
Vec3 directionOfTexel(Size size, int column, int row);

double luminance(const Vec3& color);

}  // namespace kiln::scene
