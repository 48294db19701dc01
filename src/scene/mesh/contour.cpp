// Dual contouring (Ju et al., 2002): a polygon around each lattice edge that the surface crosses, with its corners
// where the tangent planes in each cell meet, which keeps sharp edges. Two things make it manifold: a cell has a vertex
// for each sheet that passes through it, and a face that two sheets cross has one for each of them too.

#include "scene/mesh/contour.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <span>
#include <unordered_map>

#include "scene/mesh/brick_cells.h"
#include "scene/mesh/materials.h"
#include "scene/mesh/sheets.h"
#include "scene/mesh/tangent_planes.h"
#include "scene/mesh/unfold.h"

namespace kiln::scene {
namespace {

using glm::ivec3;

ivec3 unitAlong(int axis) {
    ivec3 unit(0);
    unit[axis % 3] = 1;
    return unit;
}

// Around one crossing, anticlockwise seen from outside. Its corners are all 0 if it has more than four.
struct Quad {
    std::array<uint32_t, 4> corners;
    glm::vec3 point;
    glm::vec3 normal;
};

class Contourer {
public:
    Contourer(MeshField& source, std::vector<Brick> bricks)
        : source_(source),
          lattice_(source.lattice),
          brickCount_(bricks.size()),
          bricks_(numberCells(std::move(bricks))),
          cellVertices_(bricks_[brickCount_].firstVertex),
          planes_(std::make_unique_for_overwrite<TangentPlanes[]>(cellVertices_)),
          quadCount_(bricks_[brickCount_].firstQuad),
          quads_(std::make_unique_for_overwrite<Quad[]>(quadCount_)) {
        mesh_.materials = materialsOf(source.field.flat());
        tbb::parallel_for(size_t{0}, brickCount_, [&](size_t number) {
            TangentPlanes* next = &planes_[bricks_[number].firstVertex];
            for (int index = 0; index < cellsInBrick; ++index)
                next = std::fill_n(next, sheets_[bricks_[number].insideCorners[index]].count,
                                   TangentPlanes{bricks_[number].first + cellNumbered(index)});
        });
    }

    Mesh run() {
        constexpr size_t batchSize = 1 << 18;
        for (size_t first = 0, end = 1; first < brickCount_; ++end) {
            if (end < brickCount_ && parityOf(bricks_[end].first) == parityOf(bricks_[first].first) &&
                bricks_[end + 1].firstQuad - bricks_[first].firstQuad <= batchSize) {
                continue;
            }
            addPolygons(std::exchange(first, end), end);
        }
        placeVertices();
        const std::vector<uint32_t> suspects = splitQuads();
        unfold(mesh_, source_, suspects);
        return std::move(mesh_);
    }

private:
    glm::vec3 inWorld(const ivec3& origin, const glm::vec3& offset) const {
        return Vec3(lattice_.origin) + (Vec3(origin) + Vec3(offset)) * static_cast<double>(lattice_.spacing);
    }

    TangentPlanes& planesOf(uint32_t vertex) {
        return vertex < cellVertices_ ? planes_[vertex] : morePlanes_[vertex - cellVertices_];
    }

    uint32_t newVertex(const ivec3& origin) {
        morePlanes_.push_back({origin});
        return cellVertices_ + morePlanes_.size() - 1;
    }

    void addPolygons(size_t firstBrick, size_t endBrick) {
        const uint32_t base = bricks_[firstBrick].firstQuad;
        std::vector<Probe> probes(bricks_[endBrick].firstQuad - base);
        const auto forEachInBatch = [&](const auto& visit) {
            tbb::parallel_for(firstBrick, endBrick, [&](size_t number) {
                uint32_t quad = bricks_[number].firstQuad;
                forEachCrossing(bricks_[number], [&](const Crossing& crossing) { visit(number, crossing, quad++); });
            });
        };
        forEachInBatch([&](size_t, const Crossing& crossing, uint32_t quad) {
            const glm::vec3 along = unitAlong(crossing.axis);
            probes[quad - base] = {inWorld(crossing.low, crossing.isLowInside ? glm::vec3(0) : along),
                                   0.004F * lattice_.spacing,
                                   along * (crossing.isLowInside ? lattice_.spacing : -lattice_.spacing)};
        });
        const std::vector<Sample> samples = source_.field.crossings(source_.queue, probes);
        std::vector<std::vector<std::pair<Crossing, uint32_t>>> deferred(endBrick - firstBrick);
        forEachInBatch([&](size_t brick, const Crossing& crossing, uint32_t quad) {
            if (!addPolygon(bricks_[brick], crossing, samples[quad - base], quads_[quad], false))
                deferred[brick - firstBrick].emplace_back(crossing, quad);
        });
        for (size_t brick = firstBrick; brick < endBrick; ++brick) {
            for (const auto& [crossing, quad] : deferred[brick - firstBrick])
                addPolygon(bricks_[brick], crossing, samples[quad - base], quads_[quad], true);
        }
    }

    // Returns false, having done nothing, if it needs vertices of its own and may not add them.
    bool addPolygon(const BrickCells& brick, const Crossing& crossing, const Sample& sample, Quad& quad, bool mayAdd) {
        const auto& [low, axis, isLowInside] = crossing;
        const ivec3 u = unitAlong(axis + 1);
        const ivec3 v = unitAlong(axis + 2);
        const std::array<ivec3, 4> edgeInCell = {u + v, v, ivec3(0), u};
        const std::array<ivec3, 4> faceAfterCell = {-v, u, v, -u};
        std::array<uint32_t, 9> ring{};
        size_t count = 0;
        for (int side = 0; side < 4; ++side) {
            const ivec3 cell = low - edgeInCell[side];
            const BrickCells& owner = *brick.lower[cornerNumber(glm::lessThan(cell, brick.first))];
            const ivec3 within = cell & (brickSide - 1);
            const int index = within.x + brickSide * (within.y + brickSide * within.z);
            const int inside = owner.insideCorners[index];
            const int corner = cornerNumber(edgeInCell[side]);
            ring[count++] = owner.firstVertex + owner.vertexOffsets[index] + sheets_[inside].ofEdge[corner * 3 + axis];

            const int across = corner ^ cornerNumber(glm::abs(faceAfterCell[side]));
            const auto differ = [&](int a, int b) { return ((inside >> a ^ inside >> b) & 1) != 0; };
            if (!differ(corner, across) || !differ(across, across | 1 << axis)) continue;
            if (!mayAdd) return false;
            ring[count++] = faceVertex(isLowInside ? low : low + unitAlong(axis),
                                       faceAfterCell[side] + unitAlong(axis) * (isLowInside ? 1 : -1));
        }
        if (!isLowInside) std::ranges::reverse(std::span(ring).first(count));

        const glm::vec3 offset =
            glm::vec3(unitAlong(axis)) * std::clamp(isLowInside ? sample.value : 1 - sample.value, 0.001F, 0.999F);
        const float slope = glm::length(sample.gradient);
        const glm::vec3 normal = sample.gradient / std::max(slope, 1e-12F);
        quad = {{ring[0], ring[1], ring[2], ring[3]}, inWorld(low, offset), normal};
        if (count > 4) {
            quad.corners = {};
            const uint32_t hub = newVertex(low);
            for (size_t index = 0; index < count; ++index)
                fans_.push_back({hub, ring[index], ring[(index + 1) % count]});
            ring[count++] = hub;
        }
        const auto material = static_cast<float>(nearestMaterial(mesh_.materials, sample));
        for (const uint32_t vertex : std::span(ring).first(count)) {
            TangentPlanes& planes = planesOf(vertex);
            planes.add(glm::vec3(low - planes.origin) + offset, normal);
            planes.colorSum += glm::vec3(sample.color);
            planes.material = material;
            planes.steepest = std::max(planes.steepest, slope);
        }
        return true;
    }

    // For the sheet that cuts off the corner `inside` of the face whose opposite corner is `diagonal` away.
    uint32_t faceVertex(const ivec3& inside, const ivec3& diagonal) {
        const auto [found, isNew] = faceVertices_.try_emplace(keyOf(inside * 3 + diagonal));
        if (isNew) found->second = newVertex(inside);
        return found->second;
    }

    // Planes of separate features can meet in empty space. There the mean is the better place.
    void placeVertices() {
        constexpr size_t batchSize = 1 << 18;
        const size_t count = cellVertices_ + morePlanes_.size();
        mesh_.positions.resize(count);
        mesh_.colors.resize(count);
        // Nor is any surface outside the scene's bounds, though a normal taken right beside an edge may suggest it.
        const glm::vec3 low = source_.field.flat().bounds.low;
        const glm::vec3 high = source_.field.flat().bounds.high;
        std::vector<Probe> probes;
        for (size_t first = 0; first < count; first += batchSize) {
            probes.resize(std::min(batchSize, count - first));
            tbb::parallel_for(size_t{0}, probes.size(), [&](size_t index) {
                const TangentPlanes& planes = planesOf(first + index);
                probes[index].point = glm::clamp(inWorld(planes.origin, planes.meeting()), low, high);
            });
            const std::vector<float> distances = source_.field.distances(source_.queue, probes);
            tbb::parallel_for(size_t{0}, probes.size(), [&](size_t index) {
                const TangentPlanes& planes = planesOf(first + index);
                const bool isOnSurface =
                    std::abs(distances[index]) < 0.2F * lattice_.spacing * std::min(planes.steepest, 1.0F);
                mesh_.positions[first + index] =
                    isOnSurface ? probes[index].point : inWorld(planes.origin, planes.mean());
                mesh_.colors[first + index] = {glm::clamp(planes.colorSum / planes.count, 0.0F, 1.0F), planes.material};
            });
        }
        planes_.reset();
    }

    // Along the diagonal that does not fold, and that lies nearer the surface, as one along a sharp edge does.
    std::array<Triangle, 2> halvesOf(const Quad& quad) const {
        const auto corner = [&](int index) { return quad.corners[index % 4]; };
        const auto at = [&](int index) { return mesh_.positions[corner(index)]; };
        const auto cost = [&](int first) {
            const Vec3 one = areaVector(at(first), at(first + 1), at(first + 2));
            const Vec3 other = areaVector(at(first), at(first + 2), at(first + 3));
            const bool folds = glm::dot(one, other) <= -0.9 * glm::length(one) * glm::length(other);
            const glm::vec3 middle = (at(first) + at(first + 2)) / 2.0F;
            return std::abs(glm::dot(middle - quad.point, quad.normal)) +
                   0.01F * glm::distance(at(first), at(first + 2)) + (folds ? lattice_.spacing : 0);
        };
        const int first = cost(0) <= cost(1) ? 0 : 1;
        return {{{corner(first), corner(first + 1), corner(first + 2)},
                 {corner(first), corner(first + 2), corner(first + 3)}}};
    }

    // Returns the triangles that may face inwards. Fans take the places of the quads that they stand for.
    std::vector<uint32_t> splitQuads() {
        mesh_.triangles.reserve(2 * size_t{quadCount_} + fans_.size());
        mesh_.triangles.resize(2 * size_t{quadCount_});
        std::vector<uint8_t> isSuspect(mesh_.triangles.size());
        tbb::parallel_for(size_t{0}, size_t{quadCount_}, [&](size_t quad) {
            size_t face = 2 * quad;
            for (const Triangle& half : halvesOf(quads_[quad])) {
                const Vec3 area = mesh_.areaOf(mesh_.triangles[face] = half);
                isSuspect[face++] = glm::dot(area, Vec3(quads_[quad].normal)) <=
                                            0.7 * glm::length(area) + 1e-3 * lattice_.spacing * lattice_.spacing
                                        ? 1
                                        : 0;
            }
        });
        std::vector<uint32_t> suspects;
        for (uint32_t face = 0; face < isSuspect.size(); ++face) {
            if (isSuspect[face] == 0) continue;
            suspects.push_back(face);
            if (mesh_.triangles[face] != Triangle{}) continue;
            mesh_.triangles[face] = fans_.back();
            fans_.pop_back();
        }
        for (const Triangle& triangle : fans_) {
            suspects.push_back(mesh_.triangles.size());
            mesh_.triangles.push_back(triangle);
        }
        return suspects;
    }

    const std::array<Sheets, 256>& sheets_ = sheetTable();
    MeshField& source_;
    Lattice lattice_;
    size_t brickCount_;
    std::unique_ptr<BrickCells[]> bricks_;
    uint32_t cellVertices_;
    std::unique_ptr<TangentPlanes[]> planes_;
    // Of the vertices on faces, and at the hubs of fans.
    std::vector<TangentPlanes> morePlanes_;
    std::unordered_map<uint64_t, uint32_t> faceVertices_;
    uint32_t quadCount_;
    std::unique_ptr<Quad[]> quads_;
    std::vector<Triangle> fans_;
    Mesh mesh_;
};

}  // namespace

double cellSize(const FlatScene& flat, int resolution) {
    return std::max(largest(flat.shapeBounds.size()), largest(flat.bounds.size()) / 4) / resolution;
}

Mesh contour(MeshField& source) {
    std::vector<Brick> bricks = findBricks(source);
    if (bricks.empty())
        fail("the scene has no surface to mesh, or none that is as thick as a cell of {:.3g}", source.lattice.spacing);
    return Contourer(source, std::move(bricks)).run();
}

Mesh contour(Device& device, const Scene& scene, int resolution, const Pruning& pruning, std::stop_token stop) {
    MeshField source(device, pruning, std::move(stop));
    source.load(scene, cellSize(*scene.flat, resolution));
    return contour(source);
}

}  // namespace kiln::scene
