#pragma once

#include <glm/ext/vector_float3.hpp>
#include <stop_token>

#include "scene/document.h"

namespace kiln::scene {

// Anticlockwise, seen from outside.
using Triangle = std::array<uint32_t, 3>;

// Every edge belongs to two triangles, and the triangles at a vertex make one fan.
struct Mesh {
    std::vector<glm::vec3> positions;
    // Linear, for each vertex.
    std::vector<glm::vec3> colors;
    std::vector<Triangle> triangles;
    // Averages over the surface.
    double roughness = defaultRoughness;
    double metalness = 0;
};

// Twice the area, along the normal.
inline Vec3 areaVector(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
    return glm::cross(Vec3(b - a), Vec3(c - a));
}

Box boundsOf(const Mesh& mesh);
double volumeOf(const Mesh& mesh);
// Separate solids. The wall of a cavity is not one.
size_t countPieces(const Mesh& mesh);

// Moves vertices that coincide apart by the least amount, since readers of STL would take them for one.
void separateVertices(Mesh& mesh);

// Removes vertices while those that remain stay within `tolerance` of the planes of the triangles they replace. Borders
// between colours stay.
void simplify(Mesh& mesh, double tolerance, const std::stop_token& stop = {});

}  // namespace kiln::scene
