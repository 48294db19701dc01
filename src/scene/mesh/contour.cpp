// Dual contouring (Ju et al., 2002): a polygon round each lattice edge that the surface crosses, with its corners where
// the tangent planes in each cell meet, which keeps sharp edges. Two things make it manifold: a cell has a vertex for
// each sheet that passes through it, and a face that two sheets cross has one for each of them too.

#include "scene/mesh/contour.h"

#include <algorithm>
#include <glm/matrix.hpp>
#include <numeric>
#include <unordered_map>

#include "scene/mesh/bricks.h"

namespace kiln::scene {
namespace {

using glm::ivec3;

ivec3 unitAlong(int axis) {
    ivec3 unit(0);
    unit[axis % 3] = 1;
    return unit;
}

// Bit n of a cell's corner says whether it is at the high end of axis n. An edge is its low corner times 3, plus its
// axis.
struct Sheets {
    std::array<uint8_t, 24> ofEdge = {};
    uint8_t count = 0;
};

// Where a face has two inside corners across its diagonal, each is cut off on its own.
Sheets sheetsFor(int insideCorners) {
    const auto isInside = [&](int corner) { return (insideCorners >> corner & 1) != 0; };
    std::array<int, 24> label{};
    std::iota(label.begin(), label.end(), 0);
    std::array<bool, 24> isCrossed{};
    for (int face = 0; face < 6; ++face) {
        const std::array axes = {(face / 2 + 1) % 3, (face / 2 + 2) % 3};
        // Twice round the face, joining the edge on which each run of inside corners begins to that on which it ends.
        int corner = face % 2 << face / 2;
        int entered = -1;
        for (int turn = 0; turn < 8; ++turn) {
            const int next = corner ^ 1 << axes[turn % 2];
            const int edge = std::min(corner, next) * 3 + axes[turn % 2];
            isCrossed[edge] = isInside(corner) != isInside(next);
            if (isCrossed[edge] && isInside(next)) entered = edge;
            if (isCrossed[edge] && isInside(corner) && entered >= 0)
                std::ranges::replace(label, int{label[edge]}, int{label[entered]});
            corner = next;
        }
    }
    Sheets sheets;
    std::map<int, uint8_t> numbers;
    for (int edge = 0; edge < 24; ++edge) {
        if (isCrossed[edge]) sheets.ofEdge[edge] = numbers.try_emplace(label[edge], numbers.size()).first->second;
    }
    sheets.count = numbers.size();
    return sheets;
}

const Sheets& sheetsOf(int insideCorners) {
    static const std::array<Sheets, 256> table = [] {
        std::array<Sheets, 256> all;
        for (int corners = 0; corners < 256; ++corners) all[corners] = sheetsFor(corners);
        return all;
    }();
    return table[insideCorners];
}

// The tangent planes that a vertex should lie on, in cells from `origin`.
struct Planes {
    ivec3 origin{0};
    glm::mat3 square{0};
    glm::vec3 pull{0};
    glm::vec3 sum{0};
    glm::vec3 colorSum{0};
    float count = 0;

    glm::vec3 mean() const { return sum / count; }

    // Each round is tied loosely to the last, so directions that the planes hardly fix stay near the mean.
    glm::vec3 meeting() const {
        constexpr float tie = 0.05F;
        const glm::mat3 solver = glm::inverse(square + glm::mat3(tie));
        glm::vec3 point = mean();
        for (int round = 0; round < 8; ++round) point = solver * (pull + tie * point);
        // Cells beside one corner all find it. A trace of the mean keeps their triangles from having no area.
        return glm::mix(glm::clamp(point, -1.0F, 2.0F), mean(), 0.001F);
    }
};

struct Crossing {
    ivec3 low{0};
    int axis = 0;
    bool isLowInside = false;
};

// Round one crossing, anticlockwise seen from outside.
struct Polygon {
    std::array<uint32_t, 4> corners = {};
    glm::vec3 point{0};
    glm::vec3 normal{0};
};

class Contourer {
public:
    Contourer(Field& field, WorkQueue& queue, const Lattice& lattice, std::vector<Brick> bricks)
        : field_(field), queue_(queue), lattice_(lattice), bricks_(std::move(bricks)) {}

    Mesh run() {
        for (const Brick& brick : bricks_) addVertices(brick);
        constexpr size_t batchSize = 1 << 16;
        std::vector<Crossing> crossings;
        for (const Brick& brick : bricks_) {
            listCrossings(brick, crossings);
            if (crossings.size() > batchSize || &brick == &bricks_.back()) addPolygons(std::exchange(crossings, {}));
        }
        mesh_.roughness = finishSum_.x / finishSum_.z;
        mesh_.metalness = finishSum_.y / finishSum_.z;
        placeVertices();
        for (const Polygon& quad : quads_) split(quad);
        return std::move(mesh_);
    }

private:
    static constexpr int cellsInBrick = brickSide * brickSide * brickSide;
    struct BrickCells {
        uint32_t firstVertex = 0;
        // For each cell.
        std::array<uint16_t, cellsInBrick> vertexOffsets = {};
        std::array<uint8_t, cellsInBrick> insideCorners = {};
    };
    struct Cell {
        uint32_t firstVertex;
        int insideCorners;
    };

    static ivec3 cellNumbered(int index) {
        return {index % brickSide, index / brickSide % brickSide, index / (brickSide * brickSide)};
    }
    static int cornerNumber(const ivec3& offset) { return offset.x | offset.y << 1 | offset.z << 2; }

    glm::vec3 inWorld(const ivec3& origin, const glm::vec3& offset) const {
        return Vec3(lattice_.origin) + (Vec3(origin) + Vec3(offset)) * static_cast<double>(lattice_.spacing);
    }

    void addVertices(const Brick& brick) {
        BrickCells& cells = cells_[keyOf(brick.first)];
        cells.firstVertex = planes_.size();
        for (int index = 0; index < cellsInBrick; ++index) {
            const ivec3 cell = cellNumbered(index);
            int corners = 0;
            for (int row = 0; row < 4; ++row)
                corners |= (brick.rows[cell.y + row % 2 + signsInRow * (cell.z + row / 2)] >> cell.x & 3) << 2 * row;
            cells.insideCorners[index] = corners;
            cells.vertexOffsets[index] = planes_.size() - cells.firstVertex;
            for (int sheet = 0; sheet < sheetsOf(corners).count; ++sheet) planes_.push_back({brick.first + cell});
        }
    }

    Cell cellAt(const ivec3& cell) const {
        const ivec3 within = cell & (brickSide - 1);
        const BrickCells& cells = cells_.at(keyOf(cell - within));
        const int index = within.x + brickSide * (within.y + brickSide * within.z);
        return {cells.firstVertex + cells.vertexOffsets[index], cells.insideCorners[index]};
    }

    void listCrossings(const Brick& brick, std::vector<Crossing>& crossings) const {
        const BrickCells& cells = cells_.at(keyOf(brick.first));
        for (int index = 0; index < cellsInBrick; ++index) {
            const int corners = cells.insideCorners[index];
            for (int axis = 0; axis < 3; ++axis) {
                if (((corners ^ corners >> (1 << axis)) & 1) != 0)
                    crossings.push_back({brick.first + cellNumbered(index), axis, (corners & 1) != 0});
            }
        }
    }

    void addPolygons(const std::vector<Crossing>& crossings) {
        std::vector<Probe> probes;
        probes.reserve(crossings.size());
        for (const Crossing& crossing : crossings) {
            const glm::vec3 along = unitAlong(crossing.axis);
            probes.push_back({inWorld(crossing.low, crossing.isLowInside ? glm::vec3(0) : along),
                              0.004F * lattice_.spacing,
                              along * (crossing.isLowInside ? lattice_.spacing : -lattice_.spacing)});
        }
        const std::vector<Sample> samples = field_.crossings(queue_, probes);
        for (size_t index = 0; index < samples.size(); ++index) addPolygon(crossings[index], samples[index]);
    }

    void addPolygon(const Crossing& crossing, const Sample& sample) {
        const auto& [low, axis, isLowInside] = crossing;
        const float share = std::clamp(isLowInside ? sample.value : 1 - sample.value, 0.001F, 0.999F);
        const glm::vec3 offset = glm::vec3(unitAlong(axis)) * share;
        const glm::vec3 normal = sample.gradient / std::max(glm::length(sample.gradient), 1e-12F);
        finishSum_ += Vec3(sample.color.w, sample.metalness, 1);

        const ivec3 u = unitAlong(axis + 1);
        const ivec3 v = unitAlong(axis + 2);
        const std::array<ivec3, 4> edgeInCell = {u + v, v, ivec3(0), u};
        const std::array<ivec3, 4> faceAfterCell = {-v, u, v, -u};
        ring_.clear();
        for (int turn = 0; turn < 4; ++turn) {
            const Cell cell = cellAt(low - edgeInCell[turn]);
            const int corner = cornerNumber(edgeInCell[turn]);
            ring_.push_back(cell.firstVertex + sheetsOf(cell.insideCorners).ofEdge[corner * 3 + axis]);

            const int across = corner ^ cornerNumber(glm::abs(faceAfterCell[turn]));
            const auto differ = [&](int a, int b) {
                return ((cell.insideCorners >> a ^ cell.insideCorners >> b) & 1) != 0;
            };
            if (differ(corner, across) && differ(across, across | 1 << axis)) {
                const ivec3 inside = isLowInside ? low : low + unitAlong(axis);
                ring_.push_back(faceVertex(inside, faceAfterCell[turn] + unitAlong(axis) * (isLowInside ? 1 : -1)));
            }
        }
        if (!isLowInside) std::ranges::reverse(ring_);
        if (ring_.size() == 4) {
            quads_.push_back({{ring_[0], ring_[1], ring_[2], ring_[3]}, inWorld(low, offset), normal});
        } else {
            const uint32_t hub = planes_.size();
            planes_.push_back({low});
            for (size_t index = 0; index < ring_.size(); ++index)
                mesh_.triangles.push_back({hub, ring_[index], ring_[(index + 1) % ring_.size()]});
            ring_.push_back(hub);
        }
        for (const uint32_t vertex : ring_) {
            Planes& planes = planes_[vertex];
            const glm::vec3 point = glm::vec3(low - planes.origin) + offset;
            planes.square += glm::outerProduct(normal, normal);
            planes.pull += normal * glm::dot(normal, point);
            planes.sum += point;
            planes.colorSum += glm::vec3(sample.color);
            ++planes.count;
        }
    }

    // For the sheet that cuts off the corner `inside` of the face whose opposite corner is `diagonal` away.
    uint32_t faceVertex(const ivec3& inside, const ivec3& diagonal) {
        const auto [found, isNew] = faceVertices_.try_emplace(keyOf(inside * 3 + diagonal), planes_.size());
        if (isNew) planes_.push_back({inside});
        return found->second;
    }

    // Planes of separate features can meet in empty space. There the mean is the better place.
    void placeVertices() {
        std::vector<Probe> probes;
        probes.reserve(planes_.size());
        // Nor is any surface outside the scene's bounds, though a normal taken right beside an edge may suggest it.
        const glm::vec3 low = field_.flat().bounds.low;
        const glm::vec3 high = field_.flat().bounds.high;
        for (const Planes& planes : planes_)
            probes.push_back({glm::clamp(inWorld(planes.origin, planes.meeting()), low, high)});
        const std::vector<float> distances = field_.distances(queue_, probes);
        for (size_t vertex = 0; vertex < planes_.size(); ++vertex) {
            const Planes& planes = planes_[vertex];
            const bool isOnSurface = std::abs(distances[vertex]) < 0.2F * lattice_.spacing;
            mesh_.positions.push_back(isOnSurface ? probes[vertex].point : inWorld(planes.origin, planes.mean()));
            mesh_.colors.push_back(glm::clamp(planes.colorSum / planes.count, 0.0F, 1.0F));
        }
        planes_ = {};
    }

    // Along the diagonal that does not fold, and that lies nearer the surface, as one along a sharp edge does.
    void split(const Polygon& quad) {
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
        mesh_.triangles.push_back({corner(first), corner(first + 1), corner(first + 2)});
        mesh_.triangles.push_back({corner(first), corner(first + 2), corner(first + 3)});
    }

    Field& field_;
    WorkQueue& queue_;
    Lattice lattice_;
    std::vector<Brick> bricks_;
    std::unordered_map<uint64_t, BrickCells> cells_;
    std::unordered_map<uint64_t, uint32_t> faceVertices_;
    std::vector<Planes> planes_;
    std::vector<Polygon> quads_;
    std::vector<uint32_t> ring_;
    // Roughness, metalness and their count.
    Vec3 finishSum_{0};
    Mesh mesh_;
};

}  // namespace

double cellSize(const FlatScene& flat, int resolution) {
    return std::max(largest(flat.shapeBounds.size()), largest(flat.bounds.size()) / 4) / resolution;
}

Mesh contour(Device& device, const Scene& scene, int resolution, const Pruning& pruning, std::stop_token stop) {
    if (scene.flat->bounds.isEmpty()) fail("the scene has no surface to mesh");
    const auto flat = std::make_shared<FlatScene>(*scene.flat);
    const Box& shapes = flat->shapeBounds;
    const double spacing = cellSize(*flat, resolution);
    if (spacing < 4e-6 * largest(glm::max(-flat->bounds.low, flat->bounds.high)))
        fail("the scene is too far from the origin for cells this small; move it nearer, or lower --resolution");
    flat->reach = spacing;

    // Faces at round numbers fall between lattice points, where their sign is not in doubt.
    const Vec3 margin = glm::ceil((shapes.low - flat->bounds.low) / spacing) + Vec3(1.4863, 1.5171, 1.4709);
    const Lattice lattice = {shapes.low - margin * spacing, static_cast<float>(spacing)};
    const ivec3 cells = (flat->bounds.high - Vec3(lattice.origin)) / spacing + 2.0;

    WorkQueue queue(device, std::move(stop));
    Field field(device, pruning);
    field.update(queue, flat, scene.code);
    std::vector<Brick> bricks = findBricks(field, queue, lattice, cells);
    if (bricks.empty()) fail("the scene has no surface to mesh, or none that is as thick as a cell of {:.3g}", spacing);
    return Contourer(field, queue, lattice, std::move(bricks)).run();
}

}  // namespace kiln::scene
