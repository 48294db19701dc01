// Storage images of one uint a texel, as layers of a buffer. Outside an image, a read gives 0 and a write does nothing.

layout(std430, binding = SLOT) coherent buffer kiln_Images { uint kiln_texels[]; };

ivec2 kiln_imageSize(int image) { return ivec2(kiln_size); }

// The pixels that only fill out a 2x2 quad past the picture's edge must leave no trace.
bool kiln_reaches(ivec2 at) {
    return all(lessThan(uvec2(at), uvec2(kiln_size))) && all(lessThan(gl_FragCoord.xy, kiln_size));
}

int kiln_texel(int image, ivec2 at) { return (image * int(kiln_size.y) + at.y) * int(kiln_size.x) + at.x; }

uvec4 kiln_imageLoad(int image, ivec2 at) {
    if (!kiln_reaches(at)) return uvec4(0u);
    return uvec4(kiln_texels[kiln_texel(image, at)], 0u, 0u, 1u);
}

void kiln_imageStore(int image, ivec2 at, uvec4 value) {
    if (kiln_reaches(at)) kiln_texels[kiln_texel(image, at)] = value.x;
}

#define KILN_ATOMIC(name, operation)                                        \
    uint name(int image, ivec2 at, uint value) {                            \
        if (!kiln_reaches(at)) return 0u;                                   \
        return operation(kiln_texels[kiln_texel(image, at)], value);        \
    }
KILN_ATOMIC(kiln_imageAtomicAdd, atomicAdd)
KILN_ATOMIC(kiln_imageAtomicMin, atomicMin)
KILN_ATOMIC(kiln_imageAtomicMax, atomicMax)
KILN_ATOMIC(kiln_imageAtomicAnd, atomicAnd)
KILN_ATOMIC(kiln_imageAtomicOr, atomicOr)
KILN_ATOMIC(kiln_imageAtomicXor, atomicXor)
KILN_ATOMIC(kiln_imageAtomicExchange, atomicExchange)

uint kiln_imageAtomicCompSwap(int image, ivec2 at, uint expected, uint value) {
    if (!kiln_reaches(at)) return 0u;
    return atomicCompSwap(kiln_texels[kiln_texel(image, at)], expected, value);
}
