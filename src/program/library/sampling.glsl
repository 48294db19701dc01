// Filtering and wrapping, as the Vulkan specification's chapter on image operations defines them.

#include "program/library/texels.glsl"
#include "program/library/cube.glsl"

// The texel at or before a place along one axis, the one after it, and the weight of the second.
struct Taps {
    ivec2 index;
    bvec2 isInside;
    float weight;
};

Taps tapsAt(const float coordinate, const int offset, const int size, const int wrap, const bool isNearest) {
    bool repeats = wrap == wrapRepeat || wrap == wrapMirror;
    int period = wrap == wrapMirror ? size * 2 : size;
    float u = offset == 0 ? coordinate : coordinate + float(offset) / float(size);
    u = wrap == wrapRepeat ? fract(u) : wrap == wrapMirror ? fract(u * 0.5) : clamp(u, -2.0, 3.0);

    float among = isNearest ? u * float(period) : amongTexels(u, period);
    ivec2 index = int(floor(among)) + ivec2(0, 1);
    if (repeats) {
        index.x = isNearest ? min(index.x, period - 1) : index.x < 0 ? period - 1 : index.x;
        index.y = index.y < period ? index.y : 0;
        if (wrap == wrapMirror) index = min(index, period - 1 - index);
        return Taps(index, bvec2(true), fract(among));
    }
    ivec2 clamped = clamp(index, 0, size - 1);
    return Taps(clamped, wrap == wrapTransparent ? equal(index, clamped) : bvec2(true), fract(among));
}

vec4 tap(const int image, const Level level, const Taps s, const Taps t, const int i, const int j, const int z) {
    vec4 texel = rawTexel(image, level, s.index[i], t.index[j], z);
    return s.isInside[i] && t.isInside[j] ? texel : vec4(0.0);
}

Square squareAt(const int image, const Level level, const Taps s, const Taps t, const int z) {
    return Square(tap(image, level, s, t, 0, 1, z), tap(image, level, s, t, 1, 1, z), tap(image, level, s, t, 1, 0, z),
                  tap(image, level, s, t, 0, 0, z), vec2(s.weight, t.weight));
}

vec4 filterSlice(const int image, const Level level, const vec3 place, const ivec3 offset, const int z) {
    TextureState state = stateOf(image);
    bool isNearest = state.texelFilter == filterNearest;
    Taps s = tapsAt(place.x, offset.x, level.size.x, state.wrapS, isNearest);
    Taps t = tapsAt(place.y, offset.y, level.size.y, state.wrapT, isNearest);
    return isNearest ? tap(image, level, s, t, 0, 0, z) : blendSquare(squareAt(image, level, s, t, z));
}

vec4 filterFlat(const int image, const int level, const vec3 place, const ivec3 offset) {
    return filterSlice(image, levelOf(image, level), place, offset, 0);
}

vec4 filterVolume(const int image, const int levelIndex, const vec3 place, const ivec3 offset) {
    Level level = levelOf(image, levelIndex);
    bool isNearest = stateOf(image).texelFilter == filterNearest;
    Taps r = tapsAt(place.z, offset.z, level.size.z, stateOf(image).wrapT, isNearest);
    vec4 near = filterSlice(image, level, place, offset, r.index.x);
    near = r.isInside.x ? near : vec4(0.0);
    if (isNearest) return near;
    vec4 far = filterSlice(image, level, place, offset, r.index.y);
    return blend(near, r.isInside.y ? far : vec4(0.0), r.weight);
}

// The first level to read, and the weight of the next.
struct Mips {
    int level;
    float weight;
};

Mips mipsAt(const int image, const float lod) {
    int mipFilter = stateOf(image).mipFilter;
    if (mipFilter == mipsNone) return Mips(0, 0.0);
    float clamped = clamp(lod, 0.0, float(levelCount(image) - 1));
    return mipFilter == mipsNearest ? Mips(int(ceil(clamped - 0.5)), 0.0) : Mips(int(clamped), fract(clamped));
}

vec4 sampleFlat(const int image, const vec3 place, const float lod, const ivec3 offset) {
    Mips mips = mipsAt(image, lod);
    vec4 raw = filterFlat(image, mips.level, place, offset);
    if (mips.weight > 0.0) raw = blend(raw, filterFlat(image, mips.level + 1, place, offset), mips.weight);
    return normalised(image, raw);
}

vec4 sampleVolume(const int image, const vec3 place, const float lod, const ivec3 offset) {
    Mips mips = mipsAt(image, lod);
    vec4 raw = filterVolume(image, mips.level, place, offset);
    if (mips.weight > 0.0) raw = blend(raw, filterVolume(image, mips.level + 1, place, offset), mips.weight);
    return normalised(image, raw);
}

vec4 sampleCube(const int image, const vec3 direction, const float lod, const ivec3 offset) {
    Mips mips = mipsAt(image, lod);
    vec4 raw = filterCube(image, levelOf(image, mips.level), direction);
    if (mips.weight > 0.0) raw = blend(raw, filterCube(image, levelOf(image, mips.level + 1), direction), mips.weight);
    return normalised(image, raw);
}

float gridLod(const int image, const vec3 place, const vec3 alongX, const vec3 alongY) {
    vec3 size = vec3(levelSize(image, 0));
    vec3 x = alongX * size, y = alongY * size;
    return 0.5 * log2(max(dot(x, x), dot(y, y)));
}

vec4 gatherFlat(const int image, const vec3 place, const int channel, const ivec3 offset) {
    Level level = levelOf(image, 0);
    Taps s = tapsAt(place.x, offset.x, level.size.x, stateOf(image).wrapS, false);
    Taps t = tapsAt(place.y, offset.y, level.size.y, stateOf(image).wrapT, false);
    return normalised(image, channelOf(squareAt(image, level, s, t, 0), channel));
}
