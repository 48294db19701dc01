#pragma once

#include "core/output_file.h"
#include "scene/mesh/mesh.h"

namespace kiln::scene {

void writeStl(const Mesh& mesh, OutputFile& file);
void writeObj(const Mesh& mesh, OutputFile& file);
void writeGlb(const Mesh& mesh, OutputFile& file);
void write3mf(const Mesh& mesh, Unit unit, OutputFile& file);

// From 0 to 1.
glm::vec3 srgbOf(const glm::vec3& linear);

}  // namespace kiln::scene
