#version 450
#extension GL_GOOGLE_include_directive : require

// The built-in functions of the CPU engine. The translator looks them up by name and treats them as it does the
// shader's own, so they are folded, hoisted and vectorised in the same way. Names are never overloaded, and
// parameters are const, which passes them by value.

#include "program/library/packing.glsl"
#include "program/library/texture_state.glsl"
#include "intrinsics.glsl"
#include "image_memory.glsl"
#include "program/library/sampling.glsl"

float addExactProduct(const float a, const float b, const float c) { return fma(a, b, c); }
#include "program/library/transcendental.glsl"

void main() {}
