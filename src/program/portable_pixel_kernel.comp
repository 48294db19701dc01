#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require

// Whether the lanes of this quad that the bits name are all executing this call.
bool areActive(const uint quadLanes) {
    uvec4 ballot = subgroupBallot(true);
    uint lane = gl_SubgroupInvocationID;
    uint word = lane < 64u ? (lane < 32u ? ballot.x : ballot.y) : (lane < 96u ? ballot.z : ballot.w);
    return (word >> (lane & 28u) & quadLanes) == quadLanes;
}

#include "program/pixel_kernel.glsl"
#include "program/library/portable_math.glsl"
