#include "scene/local_edit.h"

#include <algorithm>

namespace kiln::scene {
namespace {

// Where a shape's distance at a root cell's centre is this much more than the field's size, it has no say in the cell.
double marginOf(const GridPlan& plan, const FlatScene& flat) {
    constexpr double cellDiagonal = 1.75;
    return cellDiagonal * plan.rootCellSize + 6 * flat.widestBlend + flat.mostWalls;
}

Vec3 rootCentre(const GridPlan& plan, const glm::ivec3& cell) {
    return Vec3(plan.low) + (Vec3(cell) + 0.5) * static_cast<double>(plan.rootCellSize);
}

}  // namespace

std::optional<std::vector<size_t>> movedShapes(const FlatScene& before, const FlatScene& after) {
    constexpr size_t mostMoved = 256;
    if (before.records.size() != after.records.size() || before.steps != after.steps || before.points != after.points ||
        before.code != after.code || before.modifiers != after.modifiers ||
        !std::ranges::equal(before.tables, after.tables,
                            [](const auto& a, const auto& b) { return a == b || a->rows == b->rows; })) {
        return std::nullopt;
    }
    std::vector<size_t> moved = after.records.differences(before.records);
    // The end of a group has no place of its own.
    const auto endsGroup = [&](size_t record) { return after.footprints[record].radius == 0; };
    if (moved.size() > mostMoved || std::ranges::any_of(moved, endsGroup)) return std::nullopt;
    return moved;
}

std::vector<uint32_t> affectedRoots(const GridPlan& plan, std::span<const float> rootValues, const FlatScene& before,
                                    const FlatScene& after, std::span<const size_t> moved) {
    const double margin = std::max(marginOf(plan, before), marginOf(plan, after));
    std::vector<Footprint> shapes;
    // Most cells are ruled out by one sphere round all the shapes.
    Box box;
    Footprint all;
    for (const size_t record : moved) {
        for (const FlatScene* flat : {&before, &after}) {
            const Footprint& shape = shapes.emplace_back(flat->footprints[record]);
            box.include(Box{shape.centre, shape.centre}.grown(Vec3(shape.radius)));
            all.tightness = std::min(all.tightness, shape.tightness);
        }
    }
    all.centre = box.centre();
    all.radius = static_cast<float>(glm::length(box.size()) / 2);

    std::vector<uint32_t> roots;
    uint32_t index = 0;
    for (glm::ivec3 cell(0); cell.z < plan.rootCells.z; ++cell.z) {
        for (cell.y = 0; cell.y < plan.rootCells.y; ++cell.y) {
            for (cell.x = 0; cell.x < plan.rootCells.x; ++cell.x, ++index) {
                const Vec3 centre = rootCentre(plan, cell);
                const double horizon = std::abs(rootValues[index]) + margin;
                const auto hasSay = [&](const Footprint& shape) { return shape.isWithin(horizon, {centre, centre}); };
                if (hasSay(all) && std::ranges::any_of(shapes, hasSay)) roots.push_back(index);
            }
        }
    }
    return roots;
}

NearbySteps stepsNear(const GridPlan& plan, std::span<const float> rootValues, std::span<const uint32_t> roots,
                      const FlatScene& flat, std::span<const size_t> moved) {
    NearbySteps nearby;
    Box centres;
    for (const uint32_t root : roots) {
        const glm::uvec3 size = plan.rootCells;
        centres.include(rootCentre(plan, glm::ivec3(root % size.x, root / size.x % size.y, root / size.x / size.y)));
        nearby.trustedValue = std::max(nearby.trustedValue, std::abs(rootValues[root]));
    }
    // A shape that leaves makes room of about its own size.
    float widest = 0;
    for (const size_t record : moved) widest = std::max(widest, 2 * flat.footprints[record].radius);
    nearby.trustedValue += widest;
    const double horizon = nearby.trustedValue + marginOf(plan, flat);

    // The first step of a list stays, so that the list keeps its form, unless all of its group can go.
    struct List {
        size_t start = 0;
        bool isNear = false;
    };
    std::vector<List> lists;
    for (const uint32_t code : flat.steps) {
        const bool isFirst = (code & step::first) != 0;
        const bool intersects = (code & step::opMask) == static_cast<uint32_t>(Op::Intersect);
        bool isNear = false;
        if ((code & step::closes) == 0) {
            isNear = flat.footprints[code >> step::recordShift].isWithin(horizon, centres);
            if (isFirst) lists.push_back({nearby.steps.size()});
        } else if (!isFirst) {
            isNear = lists.back().isNear;
            if (!isNear && !intersects) nearby.steps.resize(lists.back().start);
            lists.pop_back();
        }
        if (isNear || isFirst || intersects) nearby.steps.push_back(code);
        lists.back().isNear = lists.back().isNear || isNear;
    }
    return nearby;
}

}  // namespace kiln::scene
