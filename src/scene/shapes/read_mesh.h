#pragma once

#include <filesystem>

#include "scene/shapes/shape_table.h"

namespace kiln::scene {

inline constexpr size_t maxImportedTriangles = 2'000'000;

// By its extension: STL, OBJ, GLB or 3MF.
bool isMeshPath(const std::filesystem::path& path);

// In the file's own numbers. It opens no other file.
std::vector<Corners> readTriangles(const std::filesystem::path& path);

// Turns triangles to agree with their neighbours, and puts a lid on each hole. Returns how many holes there were. Fails
// if the mesh is too open to have an inside.
size_t closeHoles(std::vector<Corners>& triangles);

}  // namespace kiln::scene
