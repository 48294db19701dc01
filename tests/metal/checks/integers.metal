#include "check.inc"

void run(thread Checks& checks) {
    const int one = checks.one;
    CHECK(-7 * one / 2 == -3 && -7 * one % 3 == -1 && 7 * one % -3 == 1 && -7 % 3 == -1);
    CHECK(int2(-7, 7) * one % 3 == int2(-1, 1));
    CHECK((one << (33 * one)) == 2 && (-8 * one >> 1) == -4 && (uint2(8) >> uint2(one, 2)).y == 2);
    CHECK(uchar(255 + one) == 0 && char(127 + one) == -128 && short(40000 * one) == -25536);
    CHECK(ushort2(65535, 1) + one == ushort2(0, 2) && -char2(-128, one) == char2(-128, -1));
    CHECK((ulong(one) << 40) / 1024 == 1073741824 && long(-one) * 5000000000 % 7 == -2);

    CHECK(abs(-3 * one) == 3 && min(one, -2) == -2 && clamp(uint2(0, 9) * one, 1, 5) == uint2(1, 5));
    CHECK(popcount(0xf0f0 * one) == 8 && popcount(char(-one)) == 8);
    CHECK(clz(one) == 31 && clz(one - 1) == 32 && clz(-one) == 0 && clz(ushort(one)) == 15 && clz(uchar(0)) == 8);
    CHECK(ctz(8 * one) == 3 && ctz(one - 1) == 32 && ctz(short(one - 1)) == 16);
    CHECK(reverse_bits(uint(one)) == 0x80000000u && reverse_bits(uchar(one)) == 128);
    CHECK(rotate(0x80000001u * one, 4u) == 0x18u && rotate(uchar(0x81 * one), uchar(1)) == 3);
    CHECK(extract_bits(0xabcdu * one, 4, 8) == 0xbcu && insert_bits(0xffffu * one, 0u, 4, 8) == 0xf00fu);
    CHECK(mulhi(0x80000000u * one, 6u) == 3u && mulhi(-0x40000000 * one, 8) == -2);
    CHECK(addsat(INT_MAX * one, 5) == INT_MAX && subsat(uint(one), 2u) == 0 && addsat(uchar(200 * one), uchar(99)) == 255);
    CHECK(hadd(UINT_MAX * one, 1u) == 0x80000000u && rhadd(one, 2) == 2 && absdiff(uint(one), 5u) == 4);
    CHECK(median3(5, one, 3) == 3 && max3(one, 7, 2) == 7);

    CHECK(as_type<uint>(checks.one) == 0x3f800000u && as_type<float2>(int2(0x40000000, 0) * one).x == 2);
    CHECK(as_type<uchar4>(0x04030201u * one) == uchar4(1, 2, 3, 4));
    CHECK(as_type<uint>(half2(one, -2)) == 0xc0003c00u && as_type<half>(ushort(0x3800 * one)) == 0.5h);
    CHECK(as_type<ulong>(uint2(one, 2)) == 0x200000001ul);
    CHECK(pack_float_to_unorm4x8(float4(one, 0, 0.2, 2)) == 0xff3300ffu);
    CHECK_NEAR(unpack_snorm2x16_to_float(0x80007fffu * one), float2(1, -1));
}
