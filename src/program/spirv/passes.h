#pragma once

#include "program/program.h"
#include "program/spirv/module.h"

// The late passes that every dialect shares. They work on a module that link() made, and call the
// functions of pixel_kernel.glsl by name.
namespace kiln::spirv {

// The pixel kernel, made to call the fragment shader's `main` where it calls kilnShade. The shader's global
// variables start at zero.
Module link(std::span<const uint32_t> pixelKernel, const Module& fragment);

// The compute kernel, made to call the shader's `main` where it calls kilnRun, with a workgroup of this size.
Module linkCompute(std::span<const uint32_t> computeKernel, const Module& shader, uint32_t workgroupSize);

// Gives every local variable and `out` argument the value zero before its first use, as WebGL does.
void zeroVariables(Module& module);

// Clamps indices into arrays of fixed length, vectors and matrices, as WebGL does.
void clampIndices(Module& module);

// Replaces derivatives, implicit levels of detail and `discard`, which only fragment shaders have.
void lowerFragmentOperations(Module& module, bool usesMipmaps);

// Counts loop iterations, and leaves loops once there were more than kilnMaxSteps. Returns each loop's line;
// kilnOverrun is told the loop's index among those, plus 1. Loops that hold barriers have a count of their own, so that
// the threads of a group leave them together.
std::vector<int> guardLoops(Module& module);

// Replaces built-in functions that drivers get wrong or leave undefined: smoothstep with reversed edges, tanh far out.
void defineEdgeCases(Module& module);

// Gives one result on every device to what GLSL leaves undefined: conversions out of range, integer division, long
// shifts, and the bits and signs of NaN and zero. It changes the last `functionCount` functions, which are the
// shader's.
void defineUndefinedResults(Module& module, size_t functionCount);

// Asks for one of SPIR-V's float controls, for 32-bit floats.
void requestFloatControl(Module& module, spv::ExecutionMode control);

// Replaces texture sampling with the code of library/sampling.glsl. Levels of detail must be explicit by now.
void sampleInSoftware(Module& module, const std::vector<TextureUse>& textures);

// Spells out the built-ins that hide products and sums, in one order.
void expandCompoundArithmetic(Module& module);

// Replaces division, roots, transcendental and matrix functions and packing with those of library/portable_math.glsl.
void usePortableMath(Module& module);

// Works out the mip level of each sample that takes gradients, and samples at that level. NVIDIA's GPUs can hang on
// such a sample where the lanes of a quad have taken different branches.
void replaceGradientsByLevels(Module& module, const std::vector<TextureUse>& textures);

// Stops drivers from fusing and reordering float operations.
void forbidContraction(Module& module);

// Drops the functions that the entry point never reaches.
void removeUnusedFunctions(Module& module);

}  // namespace kiln::spirv
