// A mesh's grid tells the device how far to search its tree, and stands in for the tree where a picture's rays are
// clear of the surface. Points beside the surface find their nearest triangle, and hand that place on to the others. So
// no sample is less than the true distance.

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <glm/ext/vector_int3.hpp>
#include <glm/vector_relational.hpp>

#include "scene/shapes/shape_table.h"

namespace kiln::scene {
namespace {

using glm::vec3;

constexpr int cellsAlongMesh = 96;
constexpr int marginCells = 3;

float squared(const vec3& vector) {
    return glm::dot(vector, vector);
}

// Calls `visit` with the corners, as seen from `point`, of the triangles in each box that `isWanted`.
void searchTree(const ShapeTable& table, size_t node, const vec3& point, const auto& isWanted, const auto& visit) {
    const glm::vec4& low = table.rows[2 * node];
    const glm::vec4& high = table.rows[2 * node + 1];
    if (!isWanted(vec3(low) - point, vec3(high) - point)) return;
    if (node < table.leafCount()) {
        searchTree(table, 2 * node, point, isWanted, visit);
        return searchTree(table, 2 * node + 1, point, isWanted, visit);
    }
    for (auto row = static_cast<size_t>(low.w); row < static_cast<size_t>(high.w); row += 3)
        visit(Corners{vec3(table.rows[row]) - point, vec3(table.rows[row + 1]) - point,
                      vec3(table.rows[row + 2]) - point});
}

class DistanceGrid {
public:
    explicit DistanceGrid(const ShapeTable& table)
        : spacing(static_cast<float>(largest(table.bounds.size()) / cellsAlongMesh)),
          origin(vec3(table.bounds.low) - marginCells * spacing),
          size(glm::ivec3(vec3(table.bounds.size()) / spacing) + 2 * marginCells + 2),
          table_(table),
          toSurface_(static_cast<size_t>(size.x) * size.y * size.z, vec3(1e15F)),
          windings_(toSurface_.size()) {
        tbb::parallel_for(0, size.x * size.y,
                          [&](int column) { measureColumn({column % size.x, column / size.x, 0}); });
        for (const int direction : {1, -1, 1, -1}) sweep(direction);
    }

    size_t count() const { return toSurface_.size(); }
    float distance(size_t index) const {
        return glm::length(toSurface_[index]) * (windings_[index] != 0 ? -1.0F : 1.0F);
    }

    float spacing;
    vec3 origin;
    glm::ivec3 size;

private:
    size_t indexOf(const glm::ivec3& point) const {
        return point.x + size.x * (point.y + static_cast<size_t>(size.y) * point.z);
    }

    void measureColumn(glm::ivec3 point) {
        const auto isOnColumn = [](const vec3& low, const vec3& high) {
            return low.x <= 0 && low.y <= 0 && high.x >= 0 && high.y >= 0;
        };
        searchTree(table_, 1, origin + vec3(point) * spacing, isOnColumn,
                   [&](const Corners& corners) { addCrossing(point, corners); });
        for (; point.z < size.z; ++point.z) {
            // Every corner of a cell that the surface touches is within this.
            float least = 3.1F * spacing * spacing;
            searchTree(
                table_, 1, origin + vec3(point) * spacing,
                [&](const vec3& low, const vec3& high) { return squared(glm::clamp(vec3(0), low, high)) < least; },
                [&](const Corners& corners) {
                    if (const vec3 nearest = nearestToOrigin(corners); squared(nearest) < least)
                        least = squared(toSurface_[indexOf(point)] = nearest);
                });
        }
    }

    // Two triangles count the edge between them in opposite ways, so no column slips through.
    void addCrossing(glm::ivec3 point, const Corners& corners) {
        int winding = 0;
        Vec2 heightAndArea(0);
        for (int side = 0; side < 3; ++side) {
            const Vec3 from = corners[side];
            const Vec3 to = corners[(side + 1) % 3];
            const double area = from.x * to.y - from.y * to.x;
            if ((from.y > 0) != (to.y > 0) && (to.y > 0 ? area > 0 : area < 0)) winding += to.y > 0 ? 1 : -1;
            heightAndArea += Vec2(corners[(side + 2) % 3].z, 1) * area;
        }
        for (; winding != 0 && point.z < size.z && point.z * double{spacing} < heightAndArea.x / heightAndArea.y;
             ++point.z)
            windings_[indexOf(point)] += winding;
    }

    void sweep(int direction) {
        constexpr std::array<glm::ivec3, 7> steps = {
            {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 1, 0}, {-1, 0, 1}, {0, -1, 1}, {1, 1, 1}}};
        for (size_t number = 0; number < count(); ++number) {
            const auto index = static_cast<int>(direction > 0 ? number : count() - 1 - number);
            const glm::ivec3 point = {index % size.x, index / size.x % size.y, index / size.x / size.y};
            vec3 nearest = toSurface_[index];
            for (const glm::ivec3& step : steps) {
                const glm::ivec3 other = glm::clamp(point - step * direction, glm::ivec3(0), size - 1);
                const vec3 offered = toSurface_[indexOf(other)] + vec3(other - point) * spacing;
                if (squared(offered) < squared(nearest)) nearest = offered;
            }
            toSurface_[index] = nearest;
        }
    }

    const ShapeTable& table_;
    std::vector<vec3> toSurface_;
    std::vector<int> windings_;
};

}  // namespace

vec3 nearestToOrigin(const Corners& corners) {
    const vec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    bool isOver = squared(normal) > 0;
    vec3 nearest = corners[0];
    for (int side = 0; side < 3; ++side) {
        const vec3& from = corners[side];
        const vec3 edge = corners[(side + 1) % 3] - from;
        const vec3 onEdge =
            from + edge * std::clamp(-glm::dot(from, edge) / std::max(squared(edge), 1e-30F), 0.0F, 1.0F);
        if (squared(onEdge) < squared(nearest)) nearest = onEdge;
        isOver = isOver && glm::dot(glm::cross(from, edge), normal) > 0;
    }
    return isOver ? normal * (glm::dot(normal, corners[0]) / squared(normal)) : nearest;
}

void addDistanceGrid(ShapeTable& table) {
    const DistanceGrid grid(table);
    table.rows[0].y = static_cast<float>(table.rows.size());
    table.rows.emplace_back(grid.origin, grid.spacing);
    table.rows.emplace_back(grid.size, 0);
    // Four samples to a row.
    for (size_t index = 0; index < grid.count(); ++index) {
        if (index % 4 == 0) table.rows.emplace_back(0);
        table.rows.back()[static_cast<int>(index % 4)] = grid.distance(index);
    }
}

}  // namespace kiln::scene
