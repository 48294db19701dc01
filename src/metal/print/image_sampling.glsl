// Metal's sampling of images that lie in buffers. It follows program/library/sampling.glsl.

// Converting a NaN to an index gives different numbers on different devices, so none may get that far.
vec3 metal_begin_sample(const int image, vec3 place, uint layer, int layersInSlice) {
    metal_first_layer = int(min(layer, uint(metal_any_extent(image & 255).z - layersInSlice)));
    return mix(vec3(0.0), place, lessThan(abs(place), vec3(1e30)));
}

vec4 metal_image_sample_flat(const int image, vec3 place, uint layer, float lod, ivec3 offset) {
    return sampleFlat(image, metal_begin_sample(image, place, layer, 1), lod > 0.0 ? lod : 0.0, offset);
}

vec4 metal_image_sample_volume(const int image, vec3 place, uint layer, float lod, ivec3 offset) {
    return sampleVolume(image, metal_begin_sample(image, place, layer, 1), lod > 0.0 ? lod : 0.0, offset);
}

vec4 metal_image_sample_cube(const int image, vec3 place, uint layer, float lod, ivec3 offset) {
    return sampleCube(image, metal_begin_sample(image, place, layer, 6), lod > 0.0 ? lod : 0.0, offset);
}

vec4 metal_image_gather_flat(const int image, vec3 place, uint layer, int channel, ivec3 offset) {
    return gatherFlat(image, metal_begin_sample(image, place, layer, 1), channel, offset);
}

vec4 metal_image_gather_cube(const int image, vec3 place, uint layer, int channel, ivec3 offset) {
    return gatherCube(image, metal_begin_sample(image, place, layer, 6), channel, offset);
}

float metal_image_level(const int image, vec3 place, vec3 alongX, vec3 alongY) {
    return gridLod(image, place, alongX, alongY);
}

float metal_image_level_cube(const int image, vec3 place, vec3 alongX, vec3 alongY) {
    return cubeLod(image, place, alongX, alongY);
}

// The column, row, layer and level of the nearest texel. Outside a transparent border, there is no such level.
uvec4 metal_image_nearest(const int image, vec3 given, uint layer, float lod, ivec3 offset) {
    vec3 place = metal_begin_sample(image, given, layer, 1);
    int level = clamp(int(ceil(clamp(lod, 0.0, 31.0) - 0.5)), 0, levelCount(image) - 1);
    ivec3 size = levelSize(image, level);
    Taps s = tapsAt(place.x, offset.x, size.x, stateOf(image).wrapS, true);
    Taps t = tapsAt(place.y, offset.y, size.y, stateOf(image).wrapT, true);
    Taps r = tapsAt(place.z, offset.z, size.z, stateOf(image).wrapT, true);
    bool isInside = s.isInside.x && t.isInside.x && r.isInside.x;
    return uvec4(s.index.x, t.index.x, metal_first_layer + r.index.x, isInside ? level : -1);
}
