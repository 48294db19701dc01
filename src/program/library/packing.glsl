uint joinBytes(const ivec4 bytes) { return uint(bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24); }
ivec4 splitBytes(const uint word) { return ivec4(word & 255u, word >> 8 & 255u, word >> 16 & 255u, word >> 24); }
uint joinShorts(const ivec2 shorts) { return uint(shorts.x | shorts.y << 16); }
ivec2 splitShorts(const uint word) { return ivec2(word & 65535u, word >> 16); }

uint toUnorm8(const vec4 v) { return joinBytes(ivec4(roundEven(clamp(v, 0.0, 1.0) * 255.0))); }
uint toSnorm8(const vec4 v) { return joinBytes(ivec4(roundEven(clamp(v, -1.0, 1.0) * 127.0)) & 255); }
uint toUnorm16(const vec2 v) { return joinShorts(ivec2(roundEven(clamp(v, 0.0, 1.0) * 65535.0))); }
uint toSnorm16(const vec2 v) { return joinShorts(ivec2(roundEven(clamp(v, -1.0, 1.0) * 32767.0)) & 65535); }

vec4 fromUnorm8(const uint word) { return vec4(splitBytes(word)) / 255.0; }
vec4 fromSnorm8(const uint word) { return max(vec4(splitBytes(word) << 24 >> 24) / 127.0, -1.0); }
vec2 fromUnorm16(const uint word) { return vec2(splitShorts(word)) / 65535.0; }
vec2 fromSnorm16(const uint word) { return max(vec2(splitShorts(word) << 16 >> 16) / 32767.0, -1.0); }

// A half has 13 fewer bits of fraction than a float, and an exponent biased by 112 less.
const int droppedBits = 13;
const int rebias = 112 << 23;
const int halfInfinity = 0x7c00;
const int smallestNormalHalf = 0x400;
const float halfQuantum = 1.0 / 16777216.0;

int toHalf(const float x) {
    int bits = floatBitsToInt(abs(x));
    int normal = min((bits - rebias + 0xfff + (bits >> droppedBits & 1)) >> droppedBits, halfInfinity);
    int subnormal = int(roundEven(abs(x) / halfQuantum));
    int magnitude = isnan(x) ? halfInfinity | 0x200 : normal < smallestNormalHalf ? subnormal : normal;
    return magnitude | floatBitsToInt(x) >> 16 & 0x8000;
}

float fromHalf(const int bits) {
    int magnitude = bits & 0x7fff;
    int normal = (magnitude << droppedBits) + (magnitude < halfInfinity ? rebias : 2 * rebias);
    int subnormal = floatBitsToInt(float(magnitude) * halfQuantum);
    return intBitsToFloat((magnitude < smallestNormalHalf ? subnormal : normal) | (bits & 0x8000) << 16);
}

uint toHalves(const vec2 v) { return joinShorts(ivec2(toHalf(v.x), toHalf(v.y))); }
vec2 fromHalves(const uint word) { return vec2(fromHalf(int(word & 65535u)), fromHalf(int(word >> 16))); }
