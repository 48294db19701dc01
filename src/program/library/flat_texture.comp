#version 450
#extension GL_GOOGLE_include_directive : require

#define SAMPLER sampler2D
#define FULL_SIZE ivec3(textureSize(source, 0), 1)
#include "program/library/software_texture.glsl"

vec4 fetchTexel(const Level level, const ivec3 place) {
    return texelFetch(source, clamp(place.xy, ivec2(0), level.size.xy - 1), level.start);
}

vec4 sampleAt(const int image, const vec3 place, const float lod, const ivec3 offset) {
    return sampleFlat(image, finitePlace(place), definiteLod(lod), offset);
}

vec4 gatherAt(const int image, const vec3 place, const int channel, const ivec3 offset) {
    return gatherFlat(image, finitePlace(place), channel, offset);
}
