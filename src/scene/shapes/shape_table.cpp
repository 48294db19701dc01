#include "scene/shapes/shape_table.h"

#include <algorithm>
#include <bit>
#include <span>

namespace kiln::scene {
namespace {

struct TableItem {
    Box box;
    std::array<glm::vec4, 3> rows;
};

// Splits at the median, across the longest side.
Box fillNode(ShapeTable& table, size_t node, std::span<TableItem> items, int rowsInItem) {
    Box box;
    glm::vec2 range(0);
    if (node >= table.leafCount()) {
        range.x = static_cast<float>(table.rows.size());
        for (const TableItem& item : items) {
            box.include(item.box);
            table.rows.insert(table.rows.end(), item.rows.begin(), item.rows.begin() + rowsInItem);
        }
        range.y = static_cast<float>(table.rows.size());
    } else {
        Box centres;
        for (const TableItem& item : items) centres.include(item.box.centre());
        const Vec3 size = centres.size();
        const int axis = size.x == largest(size) ? 0 : size.y == largest(size) ? 1 : 2;
        const size_t half = items.size() / 2;
        std::ranges::nth_element(items, items.begin() + static_cast<ptrdiff_t>(half), {},
                                 [axis](const TableItem& item) { return item.box.low[axis] + item.box.high[axis]; });
        box = fillNode(table, 2 * node, items.first(half), rowsInItem);
        box.include(fillNode(table, 2 * node + 1, items.subspan(half), rowsInItem));
    }
    table.rows[2 * node] = glm::vec4(box.low, range.x);
    table.rows[2 * node + 1] = glm::vec4(box.high, range.y);
    return box;
}

ShapeTable tableOf(std::vector<TableItem> items, int rowsInItem) {
    // Two to four items in each.
    const size_t leaves = std::bit_floor(std::max<size_t>(items.size() / 2, 1));
    ShapeTable table{std::vector<glm::vec4>(4 * leaves, glm::vec4(0))};
    table.rows[0].x = static_cast<float>(leaves);
    table.bounds = fillNode(table, 1, items, rowsInItem);
    return table;
}

}  // namespace

ShapeTable outlineTable(const std::vector<std::vector<Vec2>>& polygons, bool isRevolved) {
    std::vector<TableItem> items;
    for (const std::vector<Vec2>& polygon : polygons) {
        for (size_t index = 0; index < polygon.size(); ++index) {
            const glm::vec4 ends(polygon[index], polygon[(index + 1) % polygon.size()]);
            // A polygon that lies wholly on the axis keeps one edge.
            if (isRevolved && ends.x + ends.z == 0 && (!items.empty() || index + 1 < polygon.size())) continue;
            TableItem& item = items.emplace_back(TableItem{.rows = {ends}});
            item.box.include(Vec3(ends.x, 0, ends.y));
            item.box.include(Vec3(ends.z, 0, ends.w));
        }
    }
    return tableOf(std::move(items), 1);
}

ShapeTable curveTable(const std::vector<Vec4>& balls) {
    std::vector<TableItem> items;
    for (size_t index = 1; index < balls.size(); ++index) {
        TableItem& item = items.emplace_back(TableItem{.rows = {balls[index - 1], balls[index]}});
        for (const Vec4& ball : {balls[index - 1], balls[index]})
            item.box.include(Box{Vec3(ball) - ball.w, Vec3(ball) + ball.w});
    }
    return tableOf(std::move(items), 2);
}

ShapeTable meshTable(const std::vector<Corners>& triangles) {
    std::vector<TableItem> items(triangles.size());
    for (size_t index = 0; index < items.size(); ++index) {
        for (int corner = 0; corner < 3; ++corner) {
            items[index].rows[corner] = glm::vec4(triangles[index][corner], 0);
            items[index].box.include(Vec3(triangles[index][corner]));
        }
    }
    ShapeTable table = tableOf(std::move(items), 3);
    addDistanceGrid(table);
    return table;
}

}  // namespace kiln::scene
