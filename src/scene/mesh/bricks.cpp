#include "scene/mesh/bricks.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <glm/vector_relational.hpp>
#include <span>
#include <unordered_set>
#include <utility>

namespace kiln::scene {
namespace {

// About 60 million triangles.
constexpr size_t maxBricks = 500'000;
// A function that understates its distances leaves a thick layer of cubes round its surface.
constexpr size_t maxCandidates = 16 * maxBricks;

// Those eighths of `cubes`, each of `side` cells, that the surface may pass through.
std::vector<glm::ivec3> partsNearSurface(MeshField& source, std::span<const glm::ivec3> cubes, int side) {
    const Lattice& lattice = source.lattice;
    std::vector<glm::ivec3> parts;
    std::vector<Probe> centres;
    for (const glm::ivec3& cube : cubes) {
        for (int corner = 0; corner < 8; ++corner) {
            const glm::ivec3 part = cube + glm::ivec3(corner & 1, corner >> 1 & 1, corner >> 2) * side;
            if (glm::any(glm::greaterThanEqual(part, source.cells))) continue;
            parts.push_back(part);
            centres.push_back({lattice.origin + glm::vec3(part + side / 2) * lattice.spacing});
        }
    }
    const std::vector<float> distances = source.field.distances(source.queue, centres);
    const float radius = 0.875F * static_cast<float>(side) * lattice.spacing;
    std::vector<glm::ivec3> near;
    for (size_t index = 0; index < parts.size(); ++index) {
        if (std::abs(distances[index]) <= radius) near.push_back(parts[index]);
    }
    return near;
}

std::vector<Brick> sampleBricks(MeshField& source, std::span<const glm::ivec3> firsts) {
    constexpr size_t rowsInBrick = size_t{signsInRow} * signsInRow;
    std::vector<Probe> rows(firsts.size() * rowsInBrick);
    tbb::parallel_for(size_t{0}, firsts.size(), [&](size_t brick) {
        for (size_t row = 0; row < rowsInBrick; ++row)
            rows[brick * rowsInBrick + row].point = firsts[brick] + glm::ivec3(0, row % signsInRow, row / signsInRow);
    });
    const std::vector<float> signs = source.field.signs(source.queue, rows, source.lattice);
    std::vector<Brick> bricks;
    auto next = signs.begin();
    for (const glm::ivec3& first : firsts) {
        Brick brick{first};
        for (uint16_t& row : brick.rows) row = static_cast<uint16_t>(*next++);
        const uint16_t uniform = brick.isInside({0, 0, 0}) ? (1 << signsInRow) - 1 : 0;
        if (std::ranges::any_of(brick.rows, [&](uint16_t row) { return row != uniform; })) bricks.push_back(brick);
    }
    return bricks;
}

bool surfaceCrossesFace(const Brick& brick, int axis, int side) {
    unsigned any = 0;
    unsigned all = ~0U;
    for (int index = 0; index < (axis == 0 ? signsInRow * signsInRow : signsInRow); ++index) {
        const unsigned row = brick.rows[axis == 0   ? index
                                        : axis == 1 ? side + signsInRow * index
                                                    : index + signsInRow * side];
        any |= row;
        all &= row;
    }
    const unsigned face = axis == 0 ? 1U << side : (1U << signsInRow) - 1;
    return (any & face) != 0 && (all & face) != face;
}

}  // namespace

std::vector<glm::ivec3> cubesNearSurface(MeshField& source, int side) {
    constexpr size_t batchSize = 1 << 15;
    std::vector<glm::ivec3> cubes = {glm::ivec3(0)};
    const auto longest = static_cast<unsigned>(std::max({source.cells.x, source.cells.y, source.cells.z, brickSide}));
    for (int half = static_cast<int>(std::bit_ceil(longest)) / 2; half >= side; half /= 2) {
        const std::vector<glm::ivec3> larger = std::exchange(cubes, {});
        for (size_t done = 0; done < larger.size(); done += batchSize) {
            const auto batch = std::span(larger).subspan(done, std::min(batchSize, larger.size() - done));
            const std::vector<glm::ivec3> parts = partsNearSurface(source, batch, half);
            cubes.insert(cubes.end(), parts.begin(), parts.end());
            if (cubes.size() > maxCandidates)
                fail("too many cells may hold the surface; lower --resolution, or the Lipschitz bound of any code");
        }
    }
    return cubes;
}

std::vector<Brick> findBricks(MeshField& source) {
    constexpr size_t batchSize = 3072;
    std::vector<glm::ivec3> wanted = cubesNearSurface(source, brickSide);
    std::unordered_set<uint64_t> seen;
    for (const glm::ivec3& first : wanted) seen.insert(keyOf(first));

    std::vector<Brick> bricks;
    for (size_t done = 0; done < wanted.size();) {
        const size_t count = std::min(batchSize, wanted.size() - done);
        for (const Brick& brick : sampleBricks(source, std::span(wanted).subspan(done, count))) {
            bricks.push_back(brick);
            for (int face = 0; face < 6; ++face) {
                glm::ivec3 neighbour = brick.first;
                neighbour[face / 2] += face % 2 == 0 ? -brickSide : brickSide;
                if (surfaceCrossesFace(brick, face / 2, face % 2 * brickSide) && seen.insert(keyOf(neighbour)).second)
                    wanted.push_back(neighbour);
            }
        }
        done += count;
        if (bricks.size() > maxBricks)
            fail("the mesh would have more than about 60 million triangles; lower --resolution");
    }
    return bricks;
}

}  // namespace kiln::scene
