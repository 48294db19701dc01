#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_quad : require

#define areActive(quadLanes) true

#include "program/pixel_kernel.glsl"
