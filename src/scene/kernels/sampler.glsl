// Sobol points with Owen scrambling (Burley, 2020). The pixels share one sequence in Z order (Ahmed and Wonka, 2020),
// so neighbours fill each other's gaps, and the error that is left is fine grain that a denoiser removes well.

// The sample's place in the sequence, with its bits reversed, and what tells its tile of 256x256 pixels from others.
uint reversedSampleIndex;
uint sampleSeed;
// In the order of its tile.
uint placeOfPixel;

uint hashed(uint bits) {
    bits = (bits ^ bits >> 16) * 0x21F0AAADu;
    bits = (bits ^ bits >> 15) * 0x735A2D97u;
    return bits ^ bits >> 15;
}

// Each bit is flipped by a hash of those below it.
uint scrambledUpwards(uint bits, const uint seed) {
    bits ^= bits * 0x3D20ADEAu;
    bits = (bits + seed) * (seed >> 16 | 1u);
    bits ^= bits * 0x05526C56u;
    return bits ^ bits * 0x53A22864u;
}

// Each quarter of a square takes its turn in an order of its own, or the error would have a pattern.
void beginPixel(const ivec2 pixel) {
    sampleSeed = hashed(uint(pixel.x >> 8 | (pixel.y >> 8) << 8));
    placeOfPixel = 0u;
    for (int level = 7; level >= 0; --level) {
        uint quarter = uint(pixel.x >> level & 1 | (pixel.y >> level & 1) << 1);
        uint turn = hashed(sampleSeed ^ (placeOfPixel << 3 | uint(level))) >> 16;
        placeOfPixel = placeOfPixel << 2 | (quarter == 0u ? 0u : 1u + (quarter + turn) % 3u);
    }
}

// A pixel has 2^sequenceBits samples, and that is at most 2^16.
void beginSample(const uint number, const uint sequenceBits) {
    reversedSampleIndex = bitfieldReverse(placeOfPixel << sequenceBits | number);
}

// Each pair of dimensions is well spread, and independent of the other pairs.
vec2 samplePair(const uint pair) {
    uint seed = hashed(sampleSeed + pair);
    uint first = bitfieldReverse(scrambledUpwards(reversedSampleIndex, seed));
    // Sobol's second dimension multiplies by Pascal's triangle.
    uint second = first ^ (first >> 1 & 0x55555555u);
    second ^= second >> 2 & 0x33333333u;
    second ^= second >> 4 & 0x0F0F0F0Fu;
    second ^= second >> 8 & 0x00FF00FFu;
    second ^= second >> 16;
    uvec2 bits = uvec2(scrambledUpwards(first, seed * 0x9E3779B1u + 1u), scrambledUpwards(second, hashed(seed)));
    return vec2(bitfieldReverse(bits) >> 8) / 16777216.0;
}

// A number that chose the part from `low` to `high` of its range, made ready to choose again.
float reused(const float number, const float low, const float high) {
    return clamp((number - low) / max(high - low, 1e-30), 0.0, 0.9999999);
}
