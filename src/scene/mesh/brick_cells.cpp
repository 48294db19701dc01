#include "scene/mesh/brick_cells.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "scene/mesh/sheets.h"

namespace kiln::scene {

std::unique_ptr<BrickCells[]> numberCells(std::vector<Brick> bricks) {
    std::ranges::sort(bricks, {},
                      [](const Brick& brick) { return std::pair(parityOf(brick.first), keyOf(brick.first)); });
    const std::array<Sheets, 256>& sheets = sheetTable();
    const size_t count = bricks.size();
    auto numbered = std::make_unique_for_overwrite<BrickCells[]>(count + 1);
    std::unordered_map<uint64_t, const BrickCells*> byPlace(count);
    for (size_t number = 0; number < count; ++number) byPlace[keyOf(bricks[number].first)] = &numbered[number];
    tbb::parallel_for(size_t{0}, count, [&](size_t number) {
        BrickCells& cells = numbered[number] = {bricks[number].first};
        for (int index = 0; index < cellsInBrick; ++index) {
            const glm::ivec3 cell = cellNumbered(index);
            for (int row = 0; row < 4; ++row)
                cells.insideCorners[index] |=
                    (bricks[number].rows[cell.y + row % 2 + signsInRow * (cell.z + row / 2)] >> cell.x & 3) << 2 * row;
            cells.vertexOffsets[index] = cells.firstVertex;
            cells.firstVertex += sheets[cells.insideCorners[index]].count;
        }
        forEachCrossing(cells, [&](const Crossing&) { ++cells.firstQuad; });
        for (int axes = 0; axes < 8; ++axes) {
            const auto found =
                byPlace.find(keyOf(cells.first - glm::ivec3(axes & 1, axes >> 1 & 1, axes >> 2) * brickSide));
            if (found != byPlace.end()) cells.lower[axes] = found->second;
        }
    });
    numbered[count] = {};
    uint32_t vertices = 0;
    uint32_t quads = 0;
    for (size_t number = 0; number <= count; ++number) {
        vertices += std::exchange(numbered[number].firstVertex, vertices);
        quads += std::exchange(numbered[number].firstQuad, quads);
    }
    return numbered;
}

}  // namespace kiln::scene
