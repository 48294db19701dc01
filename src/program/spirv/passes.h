#pragma once

#include "program/spirv/module.h"

// The late passes that every dialect shares. They work on a module that link() made, and call the
// functions of pixel_kernel.glsl by name.
namespace kiln::spirv {

// The pixel kernel, made to call the fragment shader's `main` where it calls kilnShade. The shader's global
// variables start at zero.
Module link(std::span<const uint32_t> pixelKernel, const Module& fragment);

// Gives every local variable and `out` argument the value zero before its first use, as WebGL does.
void zeroVariables(Module& module);

// Clamps indices into arrays of fixed length, vectors and matrices, as WebGL does.
void clampIndices(Module& module);

// Replaces derivatives, implicit levels of detail and `discard`, which only fragment shaders have.
void lowerFragmentOperations(Module& module, bool usesMipmaps);

// Counts loop turns, and leaves loops once there were more than `maxSteps`. Returns each loop's line; kilnOverrun is
// told the loop's index among those, plus 1.
std::vector<int> guardLoops(Module& module, uint32_t maxSteps);

// Replaces built-in functions that drivers get wrong or leave undefined: smoothstep with reversed edges, tanh far out.
void defineEdgeCases(Module& module);

// Spells out the built-ins that hide products and sums, in one order.
void expandCompoundArithmetic(Module& module);

// Replaces division, roots and transcendental functions with those of portable_math.glsl.
void usePortableMath(Module& module);

// Stops drivers from fusing and reordering float operations.
void forbidContraction(Module& module);

}  // namespace kiln::spirv
