#include "scene/mesh/unfold.h"

#include <algorithm>
#include <map>

namespace kiln::scene {
namespace {

// The surface's normal at each triangle that is folded.
using Folds = std::map<uint32_t, Vec3>;

// Its corners are almost in line, so rounding decides which way it faces.
bool isNeedle(const Mesh& mesh, const Triangle& corners) {
    const auto& [a, b, c] = corners;
    const double longest = std::max({glm::distance(mesh.positions[a], mesh.positions[b]),
                                     glm::distance(mesh.positions[b], mesh.positions[c]),
                                     glm::distance(mesh.positions[c], mesh.positions[a])});
    return glm::length(mesh.areaOf(corners)) <= 5e-4 * longest * longest;
}

std::vector<uint32_t> facesOf(const Folds& folds) {
    std::vector<uint32_t> faces;
    faces.reserve(folds.size());
    for (const auto& [face, normal] : folds) faces.push_back(face);
    return faces;
}

class Unfolder {
public:
    Unfolder(MeshEditor& editor, Folds folds) : editor_(editor), outwards_(std::move(folds)) {}

    // Returns the triangles that have changed.
    std::vector<uint32_t> run() {
        // One may make way for another, and the last few may cost a little of an edge's sharpness.
        for (const double agreement : {0.8, 0.8, 0.4, 0.1}) {
            leastAgreement_ = agreement;
            for (const uint32_t face : facesOf(outwards_)) mend(face);
        }
        return std::move(changed_);
    }

private:
    void mend(uint32_t face) {
        if (!outwards_.contains(face)) return;
        const Triangle corners = editor_.mesh.triangles[face];
        std::array<std::pair<uint32_t, uint32_t>, 3> edges = {
            {{corners[0], corners[1]}, {corners[1], corners[2]}, {corners[2], corners[0]}}};
        std::ranges::sort(edges, {}, [&](const auto& edge) {
            return glm::distance(editor_.mesh.positions[edge.first], editor_.mesh.positions[edge.second]);
        });
        for (const auto& [from, to] : edges) {
            if (tryFlip(from, to)) return;
        }
        for (const auto& [from, to] : edges) {
            if (tryCollapse(from, to) || tryCollapse(to, from)) return;
        }
    }

    Vec3 normalOf(uint32_t face) const {
        const auto known = outwards_.find(face);
        return known != outwards_.end() ? known->second : unitOf(editor_.mesh.areaOf(editor_.mesh.triangles[face]));
    }

    bool faces(const Triangle& corners, const Vec3& normal) const {
        return glm::dot(unitOf(editor_.mesh.areaOf(corners)), normal) > leastAgreement_ &&
               !isNeedle(editor_.mesh, corners);
    }

    bool tryFlip(uint32_t from, uint32_t to) {
        if (!editor_.canFlip(from, to)) return false;
        const uint32_t left = editor_.apexOf(from, to);
        const uint32_t right = editor_.apexOf(to, from);
        const std::array both = {*editor_.faceWith(from, to), *editor_.faceWith(to, from)};
        if (!faces({from, right, left}, normalOf(both[1])) || !faces({to, left, right}, normalOf(both[1])))
            return false;
        editor_.flip(from, to);
        changed_.insert(changed_.end(), both.begin(), both.end());
        for (const uint32_t face : both) outwards_.erase(face);
        return true;
    }

    bool tryCollapse(uint32_t vertex, uint32_t target) {
        if (!editor_.canCollapse(vertex, target)) return false;
        std::vector<uint32_t> mended;
        for (const uint32_t face : editor_.fanOf(vertex)) {
            Triangle corners = editor_.mesh.triangles[face];
            std::ranges::replace(corners, vertex, target);
            if (std::ranges::count(corners, target) > 1 || faces(corners, normalOf(face))) {
                mended.push_back(face);
            } else if (!outwards_.contains(face)) {
                return false;
            }
        }
        std::ranges::copy(editor_.fanOf(vertex), std::back_inserter(changed_));
        editor_.collapse(vertex, target);
        for (const uint32_t face : mended) outwards_.erase(face);
        return true;
    }

    MeshEditor& editor_;
    Folds outwards_;
    // The cosine of the most that a sound triangle may turn.
    double leastAgreement_ = 1;
    std::vector<uint32_t> changed_;
};

Folds foldsAmong(const Mesh& mesh, MeshField& source, const std::vector<uint32_t>& suspects) {
    std::vector<Vec3> centres;
    centres.reserve(suspects.size());
    for (const uint32_t face : suspects) centres.push_back(mesh.centreOf(mesh.triangles[face]));
    const std::vector<Sample> samples = source.surfacesAt(centres);
    Folds folds;
    for (size_t index = 0; index < suspects.size(); ++index) {
        const Vec3 normal = unitOf(samples[index].gradient);
        const Triangle& corners = mesh.triangles[suspects[index]];
        if (glm::dot(unitOf(mesh.areaOf(corners)), normal) <= 0.05 || isNeedle(mesh, corners))
            folds[suspects[index]] = normal;
    }
    return folds;
}

}  // namespace

void unfold(Mesh& mesh, MeshField& source, const std::vector<uint32_t>& suspects) {
    Folds folds = foldsAmong(mesh, source, suspects);
    if (folds.empty()) return;
    MeshEditor editor(mesh, facesOf(folds));
    Unfolder(editor, std::move(folds)).run();
    editor.compact();
}

std::vector<uint32_t> unfold(MeshEditor& editor, MeshField& source, const std::vector<uint32_t>& suspects) {
    return Unfolder(editor, foldsAmong(editor.mesh, source, suspects)).run();
}

}  // namespace kiln::scene
