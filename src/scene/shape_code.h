#pragma once

#include "dialect/load.h"
#include "expression/print_code.h"
#include "scene/flat_scene.h"

namespace kiln::scene {

struct CodeOptions {
    // The scene's file. Code is looked for beside it, and in the folders that `load` names.
    std::filesystem::path origin;
    LoadOptions load;
    // What a GLSL file's iTime or u_time holds.
    double time = 0;
    // Values for its other uniforms, and who hears of one that is out of range.
    std::vector<std::pair<std::string, std::string>> settings;
    Reporter report;
};

// Users' distance functions as GLSL, with only what they need, under names that cannot collide.
struct ShapeCode {
    // Ends with `float codeDistance(uint number, vec3 p, vec4 sizes)`. It follows kernels/shapes.glsl.
    GlslText glsl;
    std::vector<std::filesystem::path> files;
};

ShapeCode loadShapeCode(const std::vector<CodeReference>& references, const CodeOptions& options);

template <int length>
std::string glslVector(const glm::vec<length, float>& vector) {
    std::string numbers = glslNumber(vector[0]);
    for (int index = 1; index < length; ++index) numbers += ", " + glslNumber(vector[index]);
    return fmt::format("vec{}({})", length, numbers);
}

}  // namespace kiln::scene
