#version 450
#extension GL_GOOGLE_include_directive : require

#define SAMPLER sampler3D
#define FULL_SIZE textureSize(source, 0)
#include "program/library/software_texture.glsl"

vec4 fetchTexel(const Level level, const ivec3 place) {
    return texelFetch(source, clamp(place, ivec3(0), level.size - 1), level.start);
}

vec4 sampleAt(const int image, const vec3 place, const float lod, const ivec3 offset) {
    return sampleVolume(image, finitePlace(place), definiteLod(lod), offset);
}
