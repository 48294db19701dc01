// Access to one buffer, which has a copy of each function that it needs. WORDS, PAIRS and QUADS are views of it, and
// offsets are in bytes. What lies outside it reads as zero, and is not written.

uint metal_load1(int offset) {
    uint at = uint(offset) >> 2;
    return at < uint(WORDS.length()) ? WORDS[at] : 0u;
}

uvec2 metal_load2(int offset) {
    uint at = uint(offset) >> 3;
    return at < uint(PAIRS.length()) ? PAIRS[at] : uvec2(0u);
}

uvec4 metal_load4(int offset) {
    uint at = uint(offset) >> 4;
    return at < uint(QUADS.length()) ? QUADS[at] : uvec4(0u);
}

void metal_store1(int offset, uint value) {
    uint at = uint(offset) >> 2;
    if (at < uint(WORDS.length())) WORDS[at] = value;
}

void metal_store2(int offset, uvec2 value) {
    uint at = uint(offset) >> 3;
    if (at < uint(PAIRS.length())) PAIRS[at] = value;
}

void metal_store4(int offset, uvec4 value) {
    uint at = uint(offset) >> 4;
    if (at < uint(QUADS.length())) QUADS[at] = value;
}

// Another thread may be writing the rest of the word.
void metal_store_bits(int offset, uint mask, uint value) {
    uint at = uint(offset) >> 2;
    int shift = (offset & 3) * 8;
    if (at >= uint(WORDS.length())) return;
    atomicXor(WORDS[at], (WORDS[at] ^ value << shift) & mask << shift);
}

uint metal_exchange(int offset, uint value) {
    uint at = uint(offset) >> 2;
    return at < uint(WORDS.length()) ? atomicExchange(WORDS[at], value) : 0u;
}

// Outside the buffer it succeeds, so that a loop that tries again ends.
uint metal_compare_exchange(int offset, uint expected, uint value) {
    uint at = uint(offset) >> 2;
    return at < uint(WORDS.length()) ? atomicCompSwap(WORDS[at], expected, value) : expected;
}

uint metal_fetch_add(int offset, uint value) {
    uint at = uint(offset) >> 2;
    return at < uint(WORDS.length()) ? atomicAdd(WORDS[at], value) : 0u;
}

uint metal_fetch_min(int offset, uint value) {
    uint at = uint(offset) >> 2;
    return at < uint(WORDS.length()) ? atomicMin(WORDS[at], value) : 0u;
}

uint metal_fetch_max(int offset, uint value) {
    uint at = uint(offset) >> 2;
    return at < uint(WORDS.length()) ? atomicMax(WORDS[at], value) : 0u;
}

uint metal_fetch_and(int offset, uint value) {
    uint at = uint(offset) >> 2;
    return at < uint(WORDS.length()) ? atomicAnd(WORDS[at], value) : 0u;
}

uint metal_fetch_or(int offset, uint value) {
    uint at = uint(offset) >> 2;
    return at < uint(WORDS.length()) ? atomicOr(WORDS[at], value) : 0u;
}

uint metal_fetch_xor(int offset, uint value) {
    uint at = uint(offset) >> 2;
    return at < uint(WORDS.length()) ? atomicXor(WORDS[at], value) : 0u;
}

uint metal_fetch_add_real(int offset, uint value) {
    uint before = metal_load1(offset);
    while (true) {
        uint sum = floatBitsToUint(uintBitsToFloat(before) + uintBitsToFloat(value));
        uint found = metal_compare_exchange(offset, before, sum);
        if (found == before) return before;
        before = found;
    }
}

uint metal_fetch_min_signed(int offset, uint value) {
    uint before = metal_fetch_or(offset, 0u);
    while (int(value) < int(before)) {
        uint found = metal_compare_exchange(offset, before, value);
        if (found == before) break;
        before = found;
    }
    return before;
}

uint metal_fetch_max_signed(int offset, uint value) {
    uint before = metal_fetch_or(offset, 0u);
    while (int(value) > int(before)) {
        uint found = metal_compare_exchange(offset, before, value);
        if (found == before) break;
        before = found;
    }
    return before;
}

// Whether `holds` in any thread of the group. Votes take turns in two words, so that one barrier is enough.
bool metal_vote(bool holds) {
    ++VOTES;
    if (holds) WORDS[VOTES & 1u] = VOTES;
    barrier();
    return WORDS[VOTES & 1u] == VOTES;
}

// The rest is for images. SIZE has the width, height, depth and levels.
ivec3 metal_level_size(int level) {
    if (MOST_LEVELS == 1) return SIZE.xyz;
    return max(SIZE.xyz >> ivec3(1, 1, IS_VOLUME) * clamp(level, 0, 31), 1);
}

int metal_level_start(int level) {
    int start = 0;
    for (int earlier = 0; earlier < MOST_LEVELS - 1; ++earlier) {
        ivec3 size = metal_level_size(earlier);
        start += earlier < level ? size.x * size.y * size.z : 0;
    }
    return start;
}

// Past the end, if there is no such texel.
uint metal_texel_index(uvec3 texel, uint level) {
    uvec3 size = uvec3(metal_level_size(int(level)));
    uint at = uint(metal_level_start(int(level))) + (texel.z * size.y + texel.y) * size.x + texel.x;
    return mix(0xFFFFFFFFu, at, all(lessThan(uvec4(texel, level), uvec4(size, SIZE.w))));
}

uvec4 metal_texel_at(uint at) {
    return QUADS[min(at, uint(QUADS.length()) - 1u)];
}

uvec4 metal_read_texel(uvec3 texel, uint level) {
    uint at = metal_texel_index(texel, level);
    return mix(uvec4(0u), metal_texel_at(at), bvec4(at != 0xFFFFFFFFu));
}

void metal_write_texel(uvec3 texel, uint level, uvec4 value) {
    uint at = metal_texel_index(texel, level);
    if (at < uint(QUADS.length())) QUADS[at] = value;
}
