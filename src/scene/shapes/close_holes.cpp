// Once every edge is run along as often in one direction as in the other, a ray from any point counts the same winding
// number whichever way it goes, and the mesh has an inside.

#include <algorithm>
#include <map>
#include <numeric>
#include <span>
#include <utility>

#include "core/diagnostic.h"
#include "scene/mesh/mesh.h"
#include "scene/shapes/read_mesh.h"

namespace kiln::scene {
namespace {

// Of the area of the mesh. The lid of a flat sheet is as large as the sheet.
constexpr double largestLids = 0.25;

// A side of a triangle, with its lower vertex first.
struct Side {
    std::pair<uint32_t, uint32_t> ends;
    uint32_t face = 0;
    bool isReversed = false;
};

// Corners in the same place become one vertex.
Mesh welded(const std::vector<Corners>& triangles) {
    std::vector<uint32_t> order(3 * triangles.size());
    std::iota(order.begin(), order.end(), 0);
    const auto placeOf = [&](uint32_t corner) -> const glm::vec3& { return triangles[corner / 3][corner % 3]; };
    std::ranges::sort(
        order, {}, [&](uint32_t corner) { return std::tie(placeOf(corner).x, placeOf(corner).y, placeOf(corner).z); });
    Mesh mesh{.triangles = std::vector<Triangle>(triangles.size())};
    for (const uint32_t corner : order) {
        if (mesh.positions.empty() || mesh.positions.back() != placeOf(corner))
            mesh.positions.push_back(placeOf(corner));
        mesh.triangles[corner / 3][corner % 3] = mesh.positions.size() - 1;
    }
    std::erase_if(mesh.triangles, [](const Triangle& t) { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0]; });
    return mesh;
}

// Calls `visit` with the sides along each edge.
void forEachEdge(const Mesh& mesh, const auto& visit) {
    std::vector<Side> sides;
    sides.reserve(3 * mesh.triangles.size());
    for (uint32_t face = 0; face < mesh.triangles.size(); ++face) {
        for (int corner = 0; corner < 3; ++corner) {
            const uint32_t from = mesh.triangles[face][corner];
            const uint32_t to = mesh.triangles[face][(corner + 1) % 3];
            sides.push_back({std::minmax(from, to), face, from > to});
        }
    }
    std::ranges::sort(sides, {}, &Side::ends);
    for (auto first = sides.begin(); first != sides.end();) {
        const auto end = std::find_if(first, sides.end(), [&](const Side& side) { return side.ends != first->ends; });
        visit(std::span(std::exchange(first, end), end));
    }
}

// In each connected patch, the minority turns to face the way of the majority.
void orientAlike(Mesh& mesh) {
    std::vector<std::vector<std::pair<uint32_t, bool>>> neighbours(mesh.triangles.size());
    forEachEdge(mesh, [&](std::span<Side> sides) {
        for (size_t index = 0; index < 2 && sides.size() == 2; ++index)
            neighbours[sides[index].face].emplace_back(sides[1 - index].face,
                                                       sides[0].isReversed == sides[1].isReversed);
    });
    std::vector<int> turns(mesh.triangles.size());
    for (uint32_t seed = 0; seed < turns.size(); ++seed) {
        if (turns[seed] != 0) continue;
        std::vector patch = {seed};
        int majority = turns[seed] = 1;
        for (size_t done = 0; done < patch.size(); ++done) {
            for (const auto& [other, disagrees] : neighbours[patch[done]]) {
                if (turns[other] != 0) continue;
                majority += turns[other] = disagrees ? -turns[patch[done]] : turns[patch[done]];
                patch.push_back(other);
            }
        }
        for (const uint32_t face : patch) {
            if (turns[face] * (2 * majority + 1) < 0) std::swap(mesh.triangles[face][1], mesh.triangles[face][2]);
        }
    }
}

std::vector<std::vector<uint32_t>> rimsOf(const Mesh& mesh) {
    std::multimap<uint32_t, uint32_t> open;
    forEachEdge(mesh, [&](std::span<Side> sides) {
        const auto [low, high] = sides[0].ends;
        const ptrdiff_t excess = std::ssize(sides) - 2 * std::ranges::count(sides, true, &Side::isReversed);
        for (ptrdiff_t copy = 0; copy < std::abs(excess); ++copy)
            open.emplace(excess > 0 ? low : high, excess > 0 ? high : low);
    });
    std::vector<std::vector<uint32_t>> rims;
    while (!open.empty()) {
        std::vector<uint32_t>& rim = rims.emplace_back(1, open.begin()->first);
        while (rim.size() == 1 || rim.back() != rim.front()) rim.push_back(open.extract(rim.back()).mapped());
    }
    return rims;
}

double areaOf(std::span<const Corners> triangles) {
    double area = 0;
    for (const auto& [a, b, c] : triangles) area += glm::length(areaVector(a, b, c)) / 2;
    return area;
}

}  // namespace

size_t closeHoles(std::vector<Corners>& triangles) {
    Mesh mesh = welded(triangles);
    orientAlike(mesh);
    triangles.clear();
    for (const auto& [a, b, c] : mesh.triangles)
        triangles.push_back({mesh.positions[a], mesh.positions[b], mesh.positions[c]});
    const double area = areaOf(triangles);
    if (area < minLength * minLength) fail("its triangles have no area");
    const std::vector<std::vector<uint32_t>> rims = rimsOf(mesh);
    for (const std::vector<uint32_t>& rim : rims) {
        Vec3 middle(0);
        for (size_t index = 1; index < rim.size(); ++index)
            middle += Vec3(mesh.positions[rim[index]]) / static_cast<double>(rim.size() - 1);
        for (size_t index = 1; index < rim.size(); ++index)
            triangles.push_back({mesh.positions[rim[index]], mesh.positions[rim[index - 1]], middle});
    }
    const double lids = areaOf(std::span(triangles).subspan(mesh.triangles.size())) / area;
    if (lids > largestLids)
        fail(
            "it is an open surface and not a solid: closing its holes would add {:.0f}% to its area, and the limit is "
            "{:.0f}%",
            100 * lids, 100 * largestLids);
    return rims.size();
}

}  // namespace kiln::scene
