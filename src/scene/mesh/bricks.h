#pragma once

#include "scene/mesh/mesh_field.h"

namespace kiln::scene {

inline constexpr int brickSide = signsInRow - 1;

// A cube of 8x8x8 cells of the lattice that the surface passes through.
struct Brick {
    // Its lowest lattice point.
    glm::ivec3 first{0};
    // For each row along X, a bit for each point that is inside.
    std::array<uint16_t, size_t{signsInRow} * signsInRow> rows = {};

    // Points are counted from `first`, from 0 to 8.
    bool isInside(const glm::ivec3& point) const { return (rows[point.y + signsInRow * point.z] >> point.x & 1) != 0; }
};

// A key for a point of the lattice.
inline uint64_t keyOf(const glm::ivec3& point) {
    const auto field = [](int number) { return static_cast<uint64_t>(number) & 0xFFFFF; };
    return field(point.x) | field(point.y) << 20 | field(point.z) << 40;
}

// Descends an octree over the lattice, leaving out cubes that the field shows to be clear of the surface. Returns the
// lowest points of those that remain when they are `side` cells across.
std::vector<glm::ivec3> cubesNearSurface(MeshField& source, int side);

// Wherever the surface leaves a brick it is followed, so a function that overstates its distances still gives a closed
// mesh.
std::vector<Brick> findBricks(MeshField& source);

}  // namespace kiln::scene
