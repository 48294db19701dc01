#version 450
#extension GL_GOOGLE_include_directive : require

#include "render/kernels/decode_video.glsl"
