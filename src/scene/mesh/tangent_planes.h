#pragma once

#include <glm/common.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

namespace kiln::scene {

// The tangent planes that a vertex should lie on, in cells from `origin`. It has no default values, so that the threads
// which fill in millions of them are the first to touch their memory.
struct TangentPlanes {
    glm::ivec3 origin;
    glm::mat3 square;
    glm::vec3 pull;
    glm::vec3 sum;
    glm::vec3 colorSum;
    float material;
    float steepest;
    float count;

    void add(const glm::vec3& point, const glm::vec3& normal) {
        square += glm::outerProduct(normal, normal);
        pull += normal * glm::dot(normal, point);
        sum += point;
        ++count;
    }

    glm::vec3 mean() const { return sum / count; }

    // Each iteration is tied loosely to the last, so directions that the planes hardly fix stay near the mean.
    glm::vec3 meeting() const {
        constexpr float tie = 0.05F;
        const glm::mat3 solver = glm::inverse(square + glm::mat3(tie));
        glm::vec3 point = mean();
        for (int iteration = 0; iteration < 8; ++iteration) point = solver * (pull + tie * point);
        // Cells beside one corner all find it. A trace of the mean keeps their triangles from having no area.
        return glm::mix(glm::clamp(point, -1.0F, 2.0F), mean(), 0.001F);
    }
};

}  // namespace kiln::scene
