// What program/library/sampling.glsl needs, for images that lie in buffers. `image` is a constant: the binding in its
// low byte, then four bits for each of the sampler's states. The printer defines the functions that it picks among.

// Where a slice of an array begins.
int metal_first_layer;

TextureState stateOf(const int image) {
    return TextureState(1, image >> 8 & 15, image >> 12 & 15, image >> 16 & 15, image >> 20 & 15);
}

int levelCount(const int image) { return metal_any_extent(image & 255).w; }
ivec3 levelSize(const int image, const int level) { return metal_any_level_size(image & 255, level); }
Level levelOf(const int image, const int level) {
    return Level(levelSize(image, level), metal_any_level_start(image & 255, level));
}

vec4 rawTexel(const int image, const Level level, const int x, const int y, const int z) {
    int at = level.start + ((z + metal_first_layer) * level.size.y + y) * level.size.x + x;
    return uintBitsToFloat(metal_any_texel_at(image & 255, uint(at)));
}
