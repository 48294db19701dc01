// Collapses edges, and keeps each vertex that has gone as a witness on the triangle that now stands for it. An edge may
// go only if every witness round it finds a triangle within the tolerance, so errors cannot add up. General
// simplifiers, such as meshoptimizer's, neither bound the error nor keep a mesh manifold.

#include "scene/mesh/simplify.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <span>

#include "core/diagnostic.h"
#include "core/interrupt.h"
#include "scene/mesh/mesh_editor.h"
#include "scene/shapes/shape_table.h"

namespace kiln::scene {
namespace {

constexpr uint32_t noWitness = UINT32_MAX;
constexpr size_t mostNeighbours = 40;
// Of the tolerance: how far a flat face may tilt.
constexpr float flatShare = 0.02F;
constexpr float colorTolerance = 0.015F;

struct Witness {
    glm::vec3 place{0};
    glm::vec4 color{0};
    // Zero on a sharp edge.
    glm::vec3 normal{0};
    bool isOnFlat = false;
    // On the same triangle.
    uint32_t next = noWitness;
};

// A triangle as it would be after a collapse.
struct Candidate {
    uint32_t face = 0;
    std::array<glm::vec3, 3> corners = {};
    std::array<glm::vec4, 3> colors = {};
    glm::vec3 normal{0};
    // Of the barycentric coordinates.
    std::array<glm::vec3, 3> gradients = {};
};

class Simplifier {
public:
    explicit Simplifier(Mesh& mesh)
        : mesh_(mesh),
          editor_(mesh),
          triangleCount_(mesh.triangles.size()),
          witnesses_(mesh.positions.size()),
          heads_(mesh.triangles.size(), noWitness) {
        double area = 0;
        for (const Triangle& corners : mesh.triangles) area += glm::length(mesh.areaOf(corners));
        spacing_ = static_cast<float>(std::sqrt(area / static_cast<double>(mesh.triangles.size())));
        noise_ = 1.5e-3F * spacing_;
        hasColors_ = std::ranges::any_of(
            mesh.colors, [&](const glm::vec4& color) { return glm::distance(color, mesh.colors[0]) > colorTolerance; });
        findWitnesses();
    }

    size_t triangleCount() const { return triangleCount_; }
    double spacing() const { return spacing_; }

    // Stops early when it has no more than `enough` triangles.
    void reduce(double tolerance, size_t enough, const std::stop_token& stop) {
        tolerance_ = static_cast<float>(tolerance);
        std::vector<uint32_t> waiting;
        for (uint32_t vertex = 0; vertex < mesh_.positions.size(); ++vertex) {
            if (!editor_.fanOf(vertex).empty()) waiting.push_back(vertex);
        }
        // No vertex grows twice in a sweep, which keeps triangles even. One is tried again when its fan has changed.
        std::vector<uint32_t> grownIn(mesh_.positions.size());
        std::vector<uint32_t> queuedIn(mesh_.positions.size());
        for (uint32_t sweep = 1; !waiting.empty(); ++sweep) {
            if (interrupted() || stop.stop_requested()) throw Interrupted();
            for (const uint32_t vertex : std::exchange(waiting, {})) {
                if (triangleCount_ <= enough) return;
                if (grownIn[vertex] == sweep || editor_.fanOf(vertex).empty()) continue;
                const std::vector<uint32_t>& ring = ringOf(vertex);
                const auto target = std::ranges::find_if(
                    ring, [&](uint32_t other) { return grownIn[other] != sweep && tryCollapse(vertex, other); });
                if (target == ring.end()) continue;
                grownIn[*target] = sweep;
                for (const uint32_t face : editor_.fanOf(*target)) {
                    for (const uint32_t corner : {*target, editor_.nextAfter(*target, face)}) {
                        if (std::exchange(queuedIn[corner], sweep) != sweep) waiting.push_back(corner);
                    }
                }
            }
        }
    }

    void finish() { editor_.compact(); }

private:
    void findWitnesses() {
        for (uint32_t vertex = 0; vertex < witnesses_.size(); ++vertex) {
            const std::vector<uint32_t>& fan = editor_.fanOf(vertex);
            Vec3 sum(0);
            for (const uint32_t face : fan) sum += mesh_.areaOf(mesh_.triangles[face]);
            const glm::vec3 normal = unitOf(sum);
            const glm::vec3& place = mesh_.positions[vertex];
            float highest = 0;
            for (const uint32_t face : fan)
                highest = std::max(
                    highest, std::abs(glm::dot(mesh_.positions[editor_.nextAfter(vertex, face)] - place, normal)));
            const bool isSmooth = highest < spacing_ / 5 && glm::length(sum) > spacing_ * spacing_;
            witnesses_[vertex] = {place, mesh_.colors[vertex], isSmooth ? normal : glm::vec3(0),
                                  isSmooth && highest < noise_ / 3};
        }
        // A vertex on an edge cannot say which of its faces must stay near it. So the triangles there speak too.
        for (uint32_t face = 0; face < heads_.size(); ++face) {
            const Triangle& corners = mesh_.triangles[face];
            if (std::ranges::none_of(corners,
                                     [&](uint32_t vertex) { return witnesses_[vertex].normal == glm::vec3(0); }))
                continue;
            const Vec3 area = mesh_.areaOf(corners);
            heads_[face] = witnesses_.size();
            witnesses_.push_back(
                {mesh_.centreOf(corners),
                 (mesh_.colors[corners[0]] + mesh_.colors[corners[1]] + mesh_.colors[corners[2]]) / 3.0F,
                 glm::length(area) > spacing_ * spacing_ / 50 ? unitOf(area) : Vec3(0)});
        }
    }

    // The nearest first.
    const std::vector<uint32_t>& ringOf(uint32_t vertex) {
        ring_.clear();
        for (const uint32_t face : editor_.fanOf(vertex)) ring_.push_back(editor_.nextAfter(vertex, face));
        std::ranges::sort(ring_, {}, [&](uint32_t other) {
            const glm::vec3 offset = mesh_.positions[other] - mesh_.positions[vertex];
            return glm::dot(offset, offset);
        });
        return ring_;
    }

    // Returns false if one would be a sliver, or turn too far.
    bool listCandidates(uint32_t vertex, uint32_t target) {
        candidates_.clear();
        for (const uint32_t face : editor_.fanOf(vertex)) {
            const uint32_t second = editor_.nextAfter(vertex, face);
            const uint32_t third = editor_.nextAfter(second, face);
            if (second == target || third == target) continue;
            const std::array corners = {mesh_.positions[target], mesh_.positions[second], mesh_.positions[third]};
            const glm::vec3 before =
                glm::cross(corners[1] - mesh_.positions[vertex], corners[2] - mesh_.positions[vertex]);
            const glm::vec3 after = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
            const float area = glm::length(after);
            const float longest =
                std::max({glm::distance(corners[0], corners[1]), glm::distance(corners[1], corners[2]),
                          glm::distance(corners[2], corners[0])});
            if (area <= 1e-3F * longest * longest || glm::dot(before, after) < 0.5F * glm::length(before) * area)
                return false;
            const glm::vec3 normal = after / area;
            candidates_.push_back({face,
                                   corners,
                                   {mesh_.colors[target], mesh_.colors[second], mesh_.colors[third]},
                                   normal,
                                   {glm::cross(normal, corners[2] - corners[1]) / area,
                                    glm::cross(normal, corners[0] - corners[2]) / area,
                                    glm::cross(normal, corners[1] - corners[0]) / area}});
        }
        return true;
    }

    bool accepts(const Candidate& triangle, const Witness& witness) const {
        const float height = std::abs(glm::dot(witness.place - triangle.corners[0], triangle.normal));
        if (height > (witness.isOnFlat ? std::clamp(flatShare * tolerance_, std::min(noise_, tolerance_), tolerance_)
                                       : tolerance_))
            return false;
        // A tolerance that is wider than the first triangles is meant to wipe out small faces.
        if (tolerance_ < spacing_ &&
            glm::dot(witness.normal, triangle.normal) < 0.5F * glm::dot(witness.normal, witness.normal))
            return false;
        glm::vec3 weights;
        bool isNear = false;
        for (int side = 0; side < 3; ++side) {
            const glm::vec3 offset = witness.place - triangle.corners[(side + 1) % 3];
            weights[side] = glm::dot(offset, triangle.gradients[side]);
            if (weights[side] >= 0) continue;
            const glm::vec3 edge = triangle.corners[(side + 2) % 3] - triangle.corners[(side + 1) % 3];
            const glm::vec3 away =
                offset - edge * std::clamp(glm::dot(offset, edge) / glm::dot(edge, edge), 0.0F, 1.0F);
            isNear = isNear || glm::dot(away, away) <= tolerance_ * tolerance_;
        }
        return (isNear || smallest(weights) >= 0) && (!hasColors_ || showsColor(triangle, weights, witness));
    }

    // The triangle must have the witness's colour within a short way of it.
    bool showsColor(const Candidate& triangle, const glm::vec3& weights, const Witness& witness) const {
        const auto& [a, b, c] = triangle.colors;
        const auto mixed = [&](const glm::vec3& shares) { return a * shares.x + b * shares.y + c * shares.z; };
        const float difference = glm::distance(mixed(weights), witness.color) - colorTolerance;
        if (difference <= 0) return true;
        glm::vec3 steepness;
        for (int axis = 0; axis < 3; ++axis)
            steepness[axis] = glm::length(
                mixed({triangle.gradients[0][axis], triangle.gradients[1][axis], triangle.gradients[2][axis]}));
        return difference <= glm::length(steepness) * (spacing_ / 2 + tolerance_);
    }

    // A triangle with no witnesses could otherwise reach out into empty space.
    bool staysNearFan(uint32_t vertex) const {
        return std::ranges::all_of(candidates_, [&](const Candidate& candidate) {
            const glm::vec3 middle = (candidate.corners[0] + candidate.corners[1] + candidate.corners[2]) / 3.0F;
            const auto isNear = [&](uint32_t face) {
                const auto [a, b, c] = mesh_.triangles[face];
                return glm::length(nearestToOrigin({mesh_.positions[a] - middle, mesh_.positions[b] - middle,
                                                    mesh_.positions[c] - middle})) <= 1.5F * tolerance_;
            };
            return isNear(candidate.face) || std::ranges::any_of(editor_.fanOf(vertex), isNear);
        });
    }

    bool tryCollapse(uint32_t vertex, uint32_t target) {
        if (ring_.size() + editor_.fanOf(target).size() > mostNeighbours + 4 || !listCandidates(vertex, target))
            return false;
        moves_.clear();
        size_t last = 0;
        const auto findsTriangle = [&](uint32_t witness) {
            for (size_t tried = 0; tried < candidates_.size(); ++tried) {
                if (accepts(candidates_[last], witnesses_[witness])) {
                    moves_.emplace_back(witness, candidates_[last].face);
                    return true;
                }
                if (++last == candidates_.size()) last = 0;
            }
            return false;
        };
        if (!findsTriangle(vertex) || !editor_.canCollapse(vertex, target)) return false;
        // A few are enough to hold a plain flat face.
        if (witnesses_[vertex].isOnFlat && !hasColors_ && vertex * 2654435769U >> 29 != 0) moves_.clear();
        for (const uint32_t face : editor_.fanOf(vertex)) {
            for (uint32_t witness = heads_[face]; witness != noWitness; witness = witnesses_[witness].next) {
                if (!findsTriangle(witness)) return false;
            }
        }
        if (!witnesses_[vertex].isOnFlat && !staysNearFan(vertex)) return false;
        for (const uint32_t face : editor_.fanOf(vertex)) heads_[face] = noWitness;
        for (const auto& [witness, face] : moves_) witnesses_[witness].next = std::exchange(heads_[face], witness);
        editor_.collapse(vertex, target);
        triangleCount_ -= 2;
        return true;
    }

    Mesh& mesh_;
    MeshEditor editor_;
    size_t triangleCount_;
    // Those of the vertices come first.
    std::vector<Witness> witnesses_;
    // The first witness of each triangle.
    std::vector<uint32_t> heads_;
    // The length of a usual edge at first, and how exactly vertices were placed.
    float spacing_ = 0;
    float noise_ = 0;
    bool hasColors_ = false;
    float tolerance_ = 0;
    std::vector<uint32_t> ring_;
    std::vector<Candidate> candidates_;
    std::vector<std::pair<uint32_t, uint32_t>> moves_;
};

}  // namespace

void simplify(std::span<Mesh> meshes, double tolerance, size_t budget, const std::stop_token& stop) {
    std::vector<std::unique_ptr<Simplifier>> simplifiers(meshes.size());
    tbb::parallel_for(size_t{0}, meshes.size(), [&](size_t part) {
        simplifiers[part] = std::make_unique<Simplifier>(meshes[part]);
        // What costs least goes first.
        for (const double share : {0.25, 1.0}) {
            if (tolerance > 0) simplifiers[part]->reduce(share * tolerance, 0, stop);
        }
    });
    size_t total = 0;
    double size = 0;
    for (size_t part = 0; part < meshes.size(); ++part) {
        total += simplifiers[part]->triangleCount();
        size = std::max(size, largest(boundsOf(meshes[part]).size()));
    }
    tolerance = std::max(tolerance, simplifiers[0]->spacing() / 50);
    while (budget > 0 && total > budget) {
        if (tolerance > 100 * size)
            fail("the mesh cannot have fewer than {} triangles and keep its pieces and holes; raise --triangles",
                 total);
        // The count falls about as the tolerance rises.
        tolerance *= std::clamp(std::sqrt(static_cast<double>(total) / static_cast<double>(budget)), 1.15, 3.0);
        for (const std::unique_ptr<Simplifier>& simplifier : simplifiers) {
            const size_t others = total - simplifier->triangleCount();
            simplifier->reduce(tolerance, budget - std::min(others, budget), stop);
            total = others + simplifier->triangleCount();
        }
    }
    for (const std::unique_ptr<Simplifier>& simplifier : simplifiers) simplifier->finish();
}

}  // namespace kiln::scene
