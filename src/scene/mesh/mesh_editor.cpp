#include "scene/mesh/mesh_editor.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>
#include <span>

namespace kiln::scene {

MeshEditor::MeshEditor(Mesh& edited) : mesh(edited), slots_(edited.positions.size()), fans_(slots_.size() + 1) {
    std::iota(slots_.begin(), slots_.end(), 1);
    gatherFans();
}

MeshEditor::MeshEditor(Mesh& edited, std::span<const uint32_t> faces) : mesh(edited), slots_(edited.positions.size()) {
    std::vector<bool> isCorner(slots_.size());
    for (const uint32_t face : faces) {
        for (const uint32_t vertex : mesh.triangles[face]) isCorner[vertex] = true;
    }
    uint32_t count = 1;
    for (const Triangle& corners : mesh.triangles) {
        if (!isCorner[corners[0]] && !isCorner[corners[1]] && !isCorner[corners[2]]) continue;
        for (const uint32_t vertex : corners) {
            if (slots_[vertex] == 0) slots_[vertex] = count++;
        }
    }
    fans_.resize(count);
    gatherFans();
}

void MeshEditor::gatherFans() {
    constexpr size_t usualValence = 8;
    for (std::vector<uint32_t>& fan : fans_) fan.reserve(usualValence);
    for (uint32_t face = 0; face < mesh.triangles.size(); ++face) {
        for (const uint32_t vertex : mesh.triangles[face]) {
            if (slots_[vertex] != 0) fans_[slots_[vertex]].push_back(face);
        }
    }
}

uint32_t MeshEditor::nextAfter(uint32_t vertex, uint32_t face) const {
    const Triangle& corners = mesh.triangles[face];
    return corners[corners[0] == vertex ? 1 : corners[1] == vertex ? 2 : 0];
}

std::optional<uint32_t> MeshEditor::faceWith(uint32_t from, uint32_t to) const {
    for (const uint32_t face : fanOf(from)) {
        if (nextAfter(from, face) == to) return face;
    }
    return std::nullopt;
}

bool MeshEditor::canCollapse(uint32_t vertex, uint32_t target) const {
    const auto isShared = [&](uint32_t face) { return faceWith(target, nextAfter(vertex, face)).has_value(); };
    return fanOf(vertex).size() + fanOf(target).size() >= 7 && std::ranges::count_if(fanOf(vertex), isShared) == 2;
}

void MeshEditor::collapse(uint32_t vertex, uint32_t target) {
    while (!fanOf(vertex).empty()) {
        const uint32_t face = fanOf(vertex).back();
        Triangle corners = mesh.triangles[face];
        std::ranges::replace(corners, vertex, target);
        setFace(face, std::ranges::count(corners, target) > 1 ? Triangle{} : corners);
    }
    goneVertices_.push_back(vertex);
}

bool MeshEditor::canFlip(uint32_t from, uint32_t to) const {
    if (fanOf(from).size() <= 3 || fanOf(to).size() <= 3) return false;
    const uint32_t left = apexOf(from, to);
    return !fanOf(left).empty() && !faceWith(left, apexOf(to, from));
}

void MeshEditor::flip(uint32_t from, uint32_t to) {
    const uint32_t left = apexOf(from, to);
    const uint32_t right = apexOf(to, from);
    setFace(*faceWith(from, to), {from, right, left});
    setFace(*faceWith(to, from), {to, left, right});
}

uint32_t MeshEditor::splitEdge(uint32_t from, uint32_t to, const Vec3& place) {
    const uint32_t middle = addVertex(place, from);
    for (const auto& [start, end] : {std::pair(from, to), std::pair(to, from)}) {
        const uint32_t apex = apexOf(start, end);
        setFace(*faceWith(start, end), {start, middle, apex});
        addFace({middle, end, apex});
    }
    return middle;
}

uint32_t MeshEditor::splitFace(uint32_t face, const Vec3& place) {
    const auto [a, b, c] = mesh.triangles[face];
    const uint32_t middle = addVertex(place, a);
    setFace(face, {a, b, middle});
    addFace({b, c, middle});
    addFace({c, a, middle});
    return middle;
}

void MeshEditor::setFace(uint32_t face, const Triangle& corners) {
    const Triangle before = std::exchange(mesh.triangles[face], corners);
    const auto has = [](const Triangle& triangle, uint32_t vertex) {
        return triangle != Triangle{} && std::ranges::count(triangle, vertex) > 0;
    };
    for (int corner = 0; corner < 3; ++corner) {
        if (has(before, before[corner]) && !has(corners, before[corner]))
            std::erase(fans_[slots_[before[corner]]], face);
        if (has(corners, corners[corner]) && !has(before, corners[corner]) && slots_[corners[corner]] != 0)
            fans_[slots_[corners[corner]]].push_back(face);
    }
}

void MeshEditor::addFace(const Triangle& corners) {
    mesh.triangles.emplace_back();
    setFace(mesh.triangles.size() - 1, corners);
}

uint32_t MeshEditor::addVertex(const Vec3& place, uint32_t like) {
    mesh.positions.emplace_back(place);
    mesh.colors.push_back(mesh.colors[like]);
    slots_.push_back(fans_.size());
    fans_.emplace_back();
    return slots_.size() - 1;
}

void MeshEditor::compact() {
    if (goneVertices_.empty()) return;
    std::vector<uint32_t> numbers(slots_.size());
    for (const uint32_t vertex : goneVertices_) numbers[vertex] = 1;
    uint32_t kept = 0;
    for (uint32_t vertex = 0; vertex < numbers.size(); ++vertex) {
        if (std::exchange(numbers[vertex], kept) != 0) continue;
        mesh.positions[kept] = mesh.positions[vertex];
        mesh.colors[kept++] = mesh.colors[vertex];
    }
    mesh.positions.resize(kept);
    mesh.colors.resize(kept);
    std::erase_if(mesh.triangles, [](const Triangle& corners) { return corners[0] == corners[1]; });
    tbb::parallel_for(size_t{0}, mesh.triangles.size(), [&](size_t face) {
        for (uint32_t& vertex : mesh.triangles[face]) vertex = numbers[vertex];
    });
}

}  // namespace kiln::scene
