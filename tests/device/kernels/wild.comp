// Does everything that is undefined, with every kind of bad number.

RESULTS(uint);
layout(binding = 1) readonly buffer Numbers { int numbers[]; };
layout(binding = 2) buffer Victim { vec4 victim[]; };
layout(binding = 3) buffer Counters { uint counters[]; };
layout(binding = 4) uniform Block { vec4 rows[1000]; };
layout(binding = 5) uniform sampler2D flatImage;
layout(binding = 6) uniform samplerCube cubeImage;

const float table[6] = float[](1, 2, 3, 4, 5, 6);

float misuse(int n, int m) {
    float before[50], local[50], after[50];
    for (int k = 0; k < 50; ++k) before[(k + n & 63) % 50] = 0.0, after[(k + n & 63) % 50] = 0.0;
    before[49] = after[0] = 7.0;
    local[n] = 1.0;
    local[int(intBitsToFloat(n))] = 2.0;
    CHECK(before[49] == 7.0 && after[0] == 7.0);

    vec4 v = victim[n] + rows[n];
    v[m] = local[m] + table[n];
    victim[n] = v;
    atomicAdd(counters[n], 1u);
    vec3 place = intBitsToFloat(ivec3(n, m, n ^ m));
    v += texelFetch(flatImage, ivec2(n, m), n) + textureLod(flatImage, place.xy, place.z) + textureLod(cubeImage, place, place.x);
    int64_t wide = (int64_t(n) << 32) / int64_t(m);
    return v.x + v.w + float(n / m + n % m + int(uint(n) / uint(m)) + (n << m) + int(wide) + textureSize(flatImage, n).x);
}

void main() {
    int count = numbers.length();
    float sum = misuse(numbers[INDEX % count], numbers[INDEX / count % count]);
    for (int k = 0; k < count * count; ++k) sum += misuse(numbers[k % count], numbers[k / count]);
    sum += misuse(numbers[0], numbers[1]) + misuse(numbers[2], numbers[3]);
    counters[0] = floatBitsToUint(sum);
    REPORT;
}
