// Collapses edges by their quadric error (Garland and Heckbert, 1997). General simplifiers, such as meshoptimizer's, do
// not keep a mesh manifold. Here an edge goes only if its ends share no neighbours but the two beside it.

#include <algorithm>
#include <glm/matrix.hpp>

#include "core/interrupt.h"
#include "scene/mesh/mesh.h"

namespace kiln::scene {
namespace {

// The sum of squared distances to some planes.
struct Quadric {
    Mat3 square{0};
    Vec3 linear{0};
    double constant = 0;

    double at(const Vec3& point) const { return glm::dot(point, square * point + 2.0 * linear) + constant; }
    void add(const Quadric& other) {
        *this = {square + other.square, linear + other.linear, constant + other.constant};
    }
};

class Simplifier {
public:
    explicit Simplifier(Mesh& mesh)
        : mesh_(mesh), fans_(mesh.positions.size()), quadrics_(mesh.positions.size()), origin_(mesh.positions.at(0)) {
        for (uint32_t face = 0; face < mesh.triangles.size(); ++face) {
            const Triangle& corners = mesh.triangles[face];
            const Vec3 area = areaOf(corners);
            const Vec3 normal = area / std::max(glm::length(area), 1e-300);
            const double offset = -glm::dot(normal, place(corners[0]));
            for (const uint32_t vertex : corners) {
                fans_[vertex].push_back(face);
                quadrics_[vertex].add({glm::outerProduct(normal, normal), normal * offset, offset * offset});
            }
        }
    }

    // No vertex takes part twice, which keeps triangles even. Returns how many went.
    size_t sweep(double maxError, const std::stop_token& stop) {
        std::vector<bool> hasGrown(fans_.size());
        size_t removed = 0;
        for (uint32_t vertex = 0; vertex < fans_.size(); ++vertex) {
            if (hasGrown[vertex] || fans_[vertex].empty()) continue;
            if (interrupted() || stop.stop_requested()) throw Interrupted();
            std::vector<uint32_t> ring = ringOf(vertex);
            if (!std::ranges::all_of(ring, [&](uint32_t other) { return haveOneColor(vertex, other); })) continue;
            std::ranges::sort(ring, {}, [&](uint32_t other) { return glm::distance(place(vertex), place(other)); });
            for (const uint32_t target : ring) {
                const double error = quadrics_[vertex].at(place(target)) + quadrics_[target].at(place(target));
                if (hasGrown[target] || error > maxError || !canCollapse(vertex, target, ring)) continue;
                collapse(vertex, target);
                hasGrown[target] = true;
                ++removed;
                break;
            }
        }
        return removed;
    }

    void compact() {
        std::vector<uint32_t> numbers(fans_.size());
        uint32_t kept = 0;
        for (uint32_t vertex = 0; vertex < fans_.size(); ++vertex) {
            if (fans_[vertex].empty()) continue;
            mesh_.positions[kept] = mesh_.positions[vertex];
            mesh_.colors[kept] = mesh_.colors[vertex];
            numbers[vertex] = kept++;
        }
        mesh_.positions.resize(kept);
        mesh_.colors.resize(kept);
        std::erase(mesh_.triangles, Triangle{});
        for (Triangle& corners : mesh_.triangles)
            corners = {numbers[corners[0]], numbers[corners[1]], numbers[corners[2]]};
    }

private:
    Vec3 place(uint32_t vertex) const { return Vec3(mesh_.positions[vertex]) - origin_; }

    Vec3 areaOf(const Triangle& corners) const {
        return areaVector(mesh_.positions[corners[0]], mesh_.positions[corners[1]], mesh_.positions[corners[2]]);
    }

    bool haveOneColor(uint32_t a, uint32_t b) const { return glm::distance(mesh_.colors[a], mesh_.colors[b]) < 0.01F; }

    uint32_t nextAfter(uint32_t vertex, uint32_t face) const {
        const Triangle& corners = mesh_.triangles[face];
        return corners[corners[0] == vertex ? 1 : corners[1] == vertex ? 2 : 0];
    }

    std::vector<uint32_t> ringOf(uint32_t vertex) const {
        std::vector<uint32_t> ring;
        ring.reserve(fans_[vertex].size());
        for (const uint32_t face : fans_[vertex]) ring.push_back(nextAfter(vertex, face));
        return ring;
    }

    bool canCollapse(uint32_t vertex, uint32_t target, const std::vector<uint32_t>& ring) const {
        constexpr size_t mostNeighbours = 40;
        const size_t neighbours = ring.size() + fans_[target].size() - 4;
        if (neighbours < 3 || neighbours > mostNeighbours) return false;
        const auto isShared = [&](uint32_t face) { return std::ranges::count(ring, nextAfter(target, face)) > 0; };
        if (std::ranges::count_if(fans_[target], isShared) != 2) return false;
        return std::ranges::all_of(fans_[vertex], [&](uint32_t face) {
            Triangle corners = mesh_.triangles[face];
            if (std::ranges::count(corners, target) > 0) return true;
            const Vec3 before = areaOf(corners);
            std::ranges::replace(corners, vertex, target);
            const Vec3 after = areaOf(corners);
            const Vec3 side = place(nextAfter(vertex, face)) - place(target);
            const bool isSliver = glm::length(after) < 1e-3 * glm::dot(side, side);
            return !isSliver && glm::dot(before, after) > 0.5 * glm::length(before) * glm::length(after);
        });
    }

    void collapse(uint32_t vertex, uint32_t target) {
        quadrics_[target].add(quadrics_[vertex]);
        for (const uint32_t face : std::exchange(fans_[vertex], {})) {
            Triangle& corners = mesh_.triangles[face];
            if (std::ranges::count(corners, target) == 0) {
                std::ranges::replace(corners, vertex, target);
                fans_[target].push_back(face);
                continue;
            }
            for (const uint32_t corner : corners) std::erase(fans_[corner], face);
            corners = {};
        }
    }

    Mesh& mesh_;
    // The triangles at each vertex.
    std::vector<std::vector<uint32_t>> fans_;
    std::vector<Quadric> quadrics_;
    Vec3 origin_;
};

}  // namespace

void simplify(Mesh& mesh, double tolerance, const std::stop_token& stop) {
    Simplifier simplifier(mesh);
    // What costs least goes first.
    for (const double share : {0.01, 0.1, 1.0}) {
        constexpr int mostSweeps = 30;
        for (int sweep = 0; sweep < mostSweeps && simplifier.sweep(share * tolerance * tolerance, stop) > 0;) ++sweep;
    }
    simplifier.compact();
}

}  // namespace kiln::scene
