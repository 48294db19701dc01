// Makes a mip level from the one before by linear interpolation, which for even sides is the mean of each block.

layout(local_size_x = 64) in;

// As Levels in device_texture.cpp.
layout(binding = 0) uniform Levels {
    ivec3 fromSize;
    int fromStart;
    ivec3 toSize;
    int toStart;
    uint isFloat;
} levels;

layout(binding = 1) readonly buffer From { uint from[]; };
layout(binding = 2) writeonly buffer To { uint to[]; };

vec4 texel(const ivec3 at) {
    int index = levels.fromStart + (at.z * levels.fromSize.y + at.y) * levels.fromSize.x + at.x;
    if (levels.isFloat == 0u) return unpackUnorm4x8(from[index]);
    return uintBitsToFloat(uvec4(from[index * 4], from[index * 4 + 1], from[index * 4 + 2], from[index * 4 + 3]));
}

vec4 inSlice(const ivec3 low, const ivec3 high, const vec3 share, const int z) {
    return mix(mix(texel(ivec3(low.xy, z)), texel(ivec3(high.x, low.y, z)), share.x),
               mix(texel(ivec3(low.x, high.y, z)), texel(ivec3(high.xy, z)), share.x), share.y);
}

void main() {
    int number = int(gl_WorkGroupID.y * gl_NumWorkGroups.x * 64u + gl_GlobalInvocationID.x);
    int row = number / levels.toSize.x;
    int slice = row / levels.toSize.y;
    if (slice >= levels.toSize.z) return;
    ivec3 at = ivec3(number - row * levels.toSize.x, row - slice * levels.toSize.y, slice);
    vec3 centre = (vec3(at) + 0.5) * vec3(levels.fromSize) / vec3(levels.toSize) - 0.5;
    ivec3 low = ivec3(centre);
    if (levels.fromSize.z == levels.toSize.z) low.z = at.z;
    ivec3 high = min(low + 1, levels.fromSize - 1);
    vec3 share = centre - vec3(low);

    vec4 color = inSlice(low, high, share, low.z);
    if (levels.fromSize.z != levels.toSize.z) color = mix(color, inSlice(low, high, share, high.z), share.z);

    int index = levels.toStart + number;
    if (levels.isFloat == 0u) {
        to[index] = packUnorm4x8(color);
    } else {
        for (int i = 0; i < 4; ++i) to[index * 4 + i] = floatBitsToUint(color[i]);
    }
}
