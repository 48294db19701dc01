// Filters one texture in the kernel, from texels that the device only fetches. spirv/software_sampling.cpp links a copy
// for each texture, and puts the kernel's own variables in place of these two.

layout(local_size_x = 64) in;
layout(binding = 0) uniform SAMPLER source;
// A bit for each binding that holds floats.
uint floatTextures;

#include "program/library/texture_state.glsl"

// `image` is a constant: the binding in its low byte, then four bits for each of the sampler's states.
TextureState stateOf(const int image) {
    return TextureState(int(floatTextures >> (image & 31) & 1u), image >> 8 & 15, image >> 12 & 15, image >> 16 & 15,
                        image >> 20 & 15);
}

int levelCount(const int image) { return textureQueryLevels(source); }
ivec3 levelSize(const int image, const int level) { return max(FULL_SIZE >> level, 1); }
Level levelOf(const int image, const int level) { return Level(levelSize(image, level), level); }

vec4 fetchTexel(const Level level, const ivec3 place);

// Devices differ in the last bit of a byte over 255, so it is made a whole number again.
vec4 rawTexel(const int image, const Level level, const int x, const int y, const int z) {
    vec4 texel = fetchTexel(level, ivec3(x, y, z));
    return stateOf(image).format == rgba8 ? roundEven(texel * 255.0) : texel;
}

#include "program/library/sampling.glsl"

// Converting a NaN to an index gives different numbers on different devices, so none may get that far.
vec3 finitePlace(const vec3 place) { return mix(vec3(0.0), place, lessThan(abs(place), vec3(1e30))); }
float definiteLod(const float lod) { return lod > 0.0 ? lod : 0.0; }

void main() {}
