#version 450
#extension GL_GOOGLE_include_directive : require

#include "render/kernels/pack_rgba.glsl"
#include "program/library/portable_math.glsl"
