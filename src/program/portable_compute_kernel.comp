#version 450
#extension GL_GOOGLE_include_directive : require

#include "program/compute_kernel.glsl"
#include "program/library/portable_math.glsl"
