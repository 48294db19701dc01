#pragma once

#include <span>

#include "scene/mesh/mesh.h"

namespace kiln::scene {

// Local changes to a mesh that keep it a closed manifold. A triangle that has gone is all zeros until compact().
class MeshEditor {
public:
    explicit MeshEditor(Mesh& edited);
    // Quicker for a large mesh: only the corners of these triangles, and their neighbours, can be worked on.
    MeshEditor(Mesh& edited, std::span<const uint32_t> faces);

    // The triangles at a vertex. There are none if it has gone, or cannot be worked on.
    const std::vector<uint32_t>& fanOf(uint32_t vertex) const { return fans_[slots_[vertex]]; }
    uint32_t nextAfter(uint32_t vertex, uint32_t face) const;
    // The triangle that has the edge in this direction, if there is one.
    std::optional<uint32_t> faceWith(uint32_t from, uint32_t to) const;
    // The third corner of that triangle.
    uint32_t apexOf(uint32_t from, uint32_t to) const { return nextAfter(to, *faceWith(from, to)); }

    // Whether the ends of an edge share no neighbours but the two beside it.
    bool canCollapse(uint32_t vertex, uint32_t target) const;
    void collapse(uint32_t vertex, uint32_t target);
    bool canFlip(uint32_t from, uint32_t to) const;
    // Joins the two apexes in place of the edge.
    void flip(uint32_t from, uint32_t to);
    // Each returns the new vertex.
    uint32_t splitEdge(uint32_t from, uint32_t to, const Vec3& place);
    uint32_t splitFace(uint32_t face, const Vec3& place);

    // It is the last thing to do.
    void compact();

    Mesh& mesh;

private:
    void gatherFans();
    void setFace(uint32_t face, const Triangle& corners);
    void addFace(const Triangle& corners);
    uint32_t addVertex(const Vec3& place, uint32_t like);

    // Slot 0 is for the vertices that cannot be worked on, and stays empty.
    std::vector<uint32_t> slots_;
    std::vector<std::vector<uint32_t>> fans_;
    std::vector<uint32_t> goneVertices_;
};

}  // namespace kiln::scene
