#include "scene/mesh/mesh.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace kiln::scene {

Box boundsOf(const Mesh& mesh) {
    Box box;
    for (const glm::vec3& position : mesh.positions) box.include(Vec3(position));
    return box;
}

double volumeOf(const Mesh& mesh) {
    double volume = 0;
    for (const auto& [a, b, c] : mesh.triangles) {
        const Vec3 fromFirst = Vec3(mesh.positions[a]) - Vec3(mesh.positions[0]);
        volume += glm::dot(fromFirst, areaVector(mesh.positions[a], mesh.positions[b], mesh.positions[c])) / 6;
    }
    return volume;
}

size_t countPieces(const Mesh& mesh) {
    std::vector<uint32_t> parents(mesh.positions.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto rootOf = [&](uint32_t vertex) {
        while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
        return vertex;
    };
    for (const auto& [a, b, c] : mesh.triangles) {
        const uint32_t root = rootOf(a);
        parents[rootOf(b)] = root;
        parents[rootOf(c)] = root;
    }
    std::vector<double> volumes(parents.size());
    for (const Triangle& corners : mesh.triangles) {
        const uint32_t root = rootOf(corners[0]);
        volumes[root] += glm::dot(Vec3(mesh.positions[corners[0]]) - Vec3(mesh.positions[root]), mesh.areaOf(corners));
    }
    return std::ranges::count_if(volumes, [](double volume) { return volume > 0; });
}

void separateVertices(Mesh& mesh) {
    // Open addressing: a node for each vertex would cost more than the mesh itself.
    constexpr uint32_t vacant = UINT32_MAX;
    std::vector<uint32_t> table(std::bit_ceil(2 * mesh.positions.size() + 1), vacant);
    const auto slotOf = [&](const glm::vec3& position) -> uint32_t& {
        uint64_t hash = 0;
        for (int axis = 0; axis < 3; ++axis)
            hash = (hash + std::bit_cast<uint32_t>(position[axis] + 0.0F)) * 0x9E3779B97F4A7C15;
        for (hash >>= 32;; ++hash) {
            uint32_t& slot = table[hash & (table.size() - 1)];
            if (slot == vacant || mesh.positions[slot] == position) return slot;
        }
    };
    for (uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        glm::vec3& position = mesh.positions[vertex];
        for (int axis = 0; slotOf(position) != vacant; axis = (axis + 1) % 3)
            position[axis] = std::nextafter(position[axis], INFINITY);
        slotOf(position) = vertex;
    }
}

}  // namespace kiln::scene
