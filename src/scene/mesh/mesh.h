#pragma once

#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_float4.hpp>

#include "scene/document.h"

namespace kiln::scene {

// Anticlockwise, seen from outside.
using Triangle = std::array<uint32_t, 3>;

// What a mesh file can say of a surface, besides its colour.
struct MeshMaterial {
    float roughness = defaultRoughness;
    float metalness = 0;
    float emission = 0;
    float transmission = 0;

    auto operator<=>(const MeshMaterial&) const = default;
};

// Every edge belongs to two triangles, and the triangles at a vertex make one fan.
struct Mesh {
    std::vector<glm::vec3> positions;
    // For each vertex: its linear colour, and the number of its material.
    std::vector<glm::vec4> colors;
    std::vector<Triangle> triangles;
    std::vector<MeshMaterial> materials;
    // Of a part. Empty for a whole scene.
    std::string name;

    Vec3 areaOf(const Triangle& corners) const;
    Vec3 centreOf(const Triangle& corners) const;
};

// Twice the area, along the normal.
inline Vec3 areaVector(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
    return glm::cross(Vec3(b - a), Vec3(c - a));
}

inline Vec3 Mesh::areaOf(const Triangle& corners) const {
    return areaVector(positions[corners[0]], positions[corners[1]], positions[corners[2]]);
}

inline Vec3 Mesh::centreOf(const Triangle& corners) const {
    return (Vec3(positions[corners[0]]) + Vec3(positions[corners[1]]) + Vec3(positions[corners[2]])) / 3.0;
}

// Zero stays zero.
inline Vec3 unitOf(const Vec3& vector) {
    return vector / std::max(glm::length(vector), 1e-300);
}

Box boundsOf(const Mesh& mesh);
double volumeOf(const Mesh& mesh);
// Separate solids. The wall of a cavity is not one.
size_t countPieces(const Mesh& mesh);

// Moves vertices that coincide apart by the least amount, since readers of STL would take them for one.
void separateVertices(Mesh& mesh);

}  // namespace kiln::scene
