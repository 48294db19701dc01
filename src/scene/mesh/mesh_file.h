#pragma once

#include <filesystem>

#include "scene/mesh/contour.h"

namespace kiln::scene {

struct MeshOptions {
    std::filesystem::path output;
    int resolution = 256;
    // In the scene's units. 0 keeps every triangle.
    double tolerance = 0;
    // Multiplies every length.
    double scale = 1;
    // In place of the scene's own.
    std::optional<Unit> unit;
    // As slicers expect. Otherwise Y is up, as in the scene.
    bool isZUp = false;
    Pruning pruning;
};

struct MeshSummary {
    size_t triangles = 0;
    // In the scene's units, times the scale.
    Vec3 size{0};
    double volume = 0;
};

// A scene with no unit counts as in millimetres, as slicers take it.
double millimetresIn(Unit unit);

// Fails unless the name ends in .stl, .glb, .3mf or .obj.
void checkMeshPath(const std::filesystem::path& path);

// Makes the file, whole or not at all.
MeshSummary exportMesh(Device& device, const Scene& scene, const MeshOptions& options, std::stop_token stop = {});

}  // namespace kiln::scene
