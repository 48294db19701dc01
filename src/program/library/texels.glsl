vec4 normalised(const int image, const vec4 raw) { return stateOf(image).format == rgba8 ? raw * (1.0 / 255.0) : raw; }

vec4 blend(const vec4 a, const vec4 b, const float t) { return fma(b - a, vec4(t), a); }

// A place among texels, whose centres are whole numbers. It keeps eight bits of fraction, as GPUs do, so that a
// sample at a centre is that texel exactly, whatever rounding its coordinate has met.
float amongTexels(const float coordinate, const int size) {
    return roundEven(fma(coordinate, float(size) * 256.0, -128.0)) * (1.0 / 256.0);
}

// The four texels around a place, in the order of textureGather, and the weights of the right and upper pairs.
struct Square {
    vec4 upperLeft, upperRight, lowerRight, lowerLeft;
    vec2 weight;
};

vec4 blendSquare(const Square s) {
    return blend(blend(s.lowerLeft, s.lowerRight, s.weight.x), blend(s.upperLeft, s.upperRight, s.weight.x), s.weight.y);
}

vec4 channelOf(const Square s, const int channel) {
    return vec4(s.upperLeft[channel], s.upperRight[channel], s.lowerRight[channel], s.lowerLeft[channel]);
}

vec4 fetch(const int image, const ivec3 place, const int lod, const ivec3 offset) {
    Level level = levelOf(image, clamp(lod, 0, levelCount(image) - 1));
    ivec3 p = place + offset;
    vec4 texel = normalised(image, rawTexel(image, level, p.x, p.y, p.z));
    return all(lessThan(uvec3(p), uvec3(level.size))) ? texel : vec4(0.0);
}
