#pragma once

#include <span>

#include "core/output_file.h"
#include "scene/mesh/mesh.h"

namespace kiln::scene {

void writeStl(const Mesh& mesh, OutputFile& file);
// In these, each mesh is an object with its name.
void writeObj(std::span<const Mesh> meshes, OutputFile& file);
void writeGlb(std::span<const Mesh> meshes, OutputFile& file);
void write3mf(std::span<const Mesh> meshes, Unit unit, OutputFile& file);

// All that the file builds, in its places, with only positions and triangles. Assimp cannot read a coloured one.
Mesh read3mf(const std::filesystem::path& path, size_t maxBytes);

// With a hyphen for each space, control character and punctuation mark.
std::string fileNameOfPart(std::string name);

// From 0 to 1.
glm::vec3 srgbOf(const glm::vec3& linear);

}  // namespace kiln::scene
