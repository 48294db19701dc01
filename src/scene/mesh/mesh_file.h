#pragma once

#include <filesystem>

#include "scene/mesh/make_meshes.h"

namespace kiln::scene {

// How long the surface is to be along one of the scene's axes.
struct WantedLength {
    int axis = 0;
    double millimetres = 1;
};

struct MeshOptions {
    std::filesystem::path output;
    MeshQuality quality;
    // By name. With none, all of them.
    std::vector<std::string> parts;
    // Multiplies every length.
    double scale = 1;
    // In place of the scale.
    std::optional<WantedLength> length;
    // In place of the scene's own.
    std::optional<Unit> unit;
    // As slicers expect. Otherwise Y is up, as in the scene.
    bool isZUp = false;
    bool standsOnBed = false;
};

struct MeshSummary {
    std::filesystem::path file;
    // Empty if the scene has no parts.
    std::string part;
    size_t triangles = 0;
    size_t pieces = 0;
    // Along the file's axes. In millimetres, if it has a unit.
    Vec3 size{0};
    double volume = 0;
    bool hasUnit = false;
};

// "117.2 x 82.72 x 89.78 mm, volume 147.1 cm³, 90210 triangles in 1 piece"
std::string describe(const MeshSummary& summary);

// A scene with no unit counts as in millimetres, as slicers take it.
double millimetresIn(Unit unit);

// Fails unless the name ends in .stl, .glb, .3mf or .obj.
void checkMeshPath(const std::filesystem::path& path);

// With several parts, an STL for each is named after the output and the part.
std::vector<std::filesystem::path> filesFor(const std::filesystem::path& output, const std::vector<std::string>& parts);

// Makes each file whole or not at all, and says what each part is like. Warns of what may spoil a mesh.
std::vector<MeshSummary> exportMesh(Device& device, const Scene& scene, const MeshOptions& options,
                                    const Reporter& report, const std::stop_token& stop = {});

}  // namespace kiln::scene
