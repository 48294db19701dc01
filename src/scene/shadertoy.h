#pragma once

#include "scene/animation/pose_code.h"

namespace kiln::scene {

struct SceneShader {
    std::string glsl;
    // The caller feeds them.
    std::vector<FormulaUniform> uniforms;
    // Keys with expressions that the shader cannot follow.
    std::set<std::string> frozenKeys;
};

// One self-contained Shadertoy shader with a generated map(). It starts from the scene's camera, and dragging orbits.
// Fails past maxShadertoyShapes.
SceneShader shadertoyOf(const Scene& scene, double turntableSeconds = 0);

}  // namespace kiln::scene
