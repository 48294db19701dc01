#version 450
#extension GL_GOOGLE_include_directive : require

#define SAMPLER samplerCube
#define FULL_SIZE ivec3(textureSize(source, 0), 1)
#include "program/library/software_texture.glsl"

// A cube has no texelFetch. Its sampler is set to the nearest texel, and this aims at the texel's centre.
vec4 fetchTexel(const Level level, const ivec3 place) {
    vec2 centre = (vec2(place.xy) + 0.5) * (2.0 / float(level.size.x)) - 1.0;
    return textureLod(source, cubeFromFace(place.z, centre), float(level.start));
}

vec3 finiteDirection(const vec3 direction) {
    vec3 finite = finitePlace(direction);
    return any(greaterThan(abs(finite), vec3(1e-30))) ? finite : vec3(0.0, 0.0, 1.0);
}

vec4 sampleAt(const int image, const vec3 place, const float lod, const ivec3 offset) {
    return sampleCube(image, finiteDirection(place), definiteLod(lod), offset);
}

vec4 gatherAt(const int image, const vec3 place, const int channel, const ivec3 offset) {
    return gatherCube(image, finiteDirection(place), channel, offset);
}
