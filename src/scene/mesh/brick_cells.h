#pragma once

#include <memory>

#include "scene/mesh/bricks.h"

// Numbers the vertices and quads of dual contouring ahead of time, so that threads can fill them in.
namespace kiln::scene {

// An edge of the lattice that the surface crosses.
struct Crossing {
    glm::ivec3 low;
    int axis;
    bool isLowInside;
};

inline constexpr int cellsInBrick = brickSide * brickSide * brickSide;

struct BrickCells {
    glm::ivec3 first;
    uint32_t firstVertex;
    uint32_t firstQuad;
    // The bricks that are lower along the axes whose bits are set. The first is this one.
    std::array<const BrickCells*, 8> lower;
    // For each cell.
    std::array<uint16_t, cellsInBrick> vertexOffsets;
    std::array<uint8_t, cellsInBrick> insideCorners;
};

inline glm::ivec3 cellNumbered(int index) {
    return {index % brickSide, index / brickSide % brickSide, index / (brickSide * brickSide)};
}

inline int cornerNumber(const glm::ivec3& offset) {
    return offset.x | offset.y << 1 | offset.z << 2;
}

// Bricks of one parity touch no cell in common, so they can be worked on at once.
inline int parityOf(const glm::ivec3& first) {
    return cornerNumber(first / brickSide & 1);
}

void forEachCrossing(const BrickCells& brick, const auto& visit) {
    for (int index = 0; index < cellsInBrick; ++index) {
        const int corners = brick.insideCorners[index];
        for (int axis = 0; axis < 3 && corners % 255 != 0; ++axis) {
            if (((corners ^ corners >> (1 << axis)) & 1) != 0)
                visit(Crossing{brick.first + cellNumbered(index), axis, (corners & 1) != 0});
        }
    }
}

// Sorted by parity. One more brick, after the last, has the totals as its first vertex and its first quad.
std::unique_ptr<BrickCells[]> numberCells(std::vector<Brick> bricks);

}  // namespace kiln::scene
