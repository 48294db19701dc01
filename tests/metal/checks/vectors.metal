#include "check.inc"

void run(thread Checks& checks) {
    const float one = checks.one;
    float4 v = float4(float2(one, 2), 3, 4.0h);
    v.wx = v.xw;
    v.zy.x += 10;
    CHECK(v == float4(4, 2, 13, 1));
    v.bgr[int(one)] = 7;
    CHECK(v.ggra == float4(7, 7, 4, 1));
    CHECK(half3(half4(v)) == half3(4, 7, 13));
    CHECK(int2(float2(-1.7, 2.9) * one) == int2(-1, 2));
    CHECK(v++.x == 4 && (--v).x == 4);

    bool3 less = v.xyz < 7;
    CHECK(any(less) && !all(less) && all(less || !less) && !any(less & !less));
    CHECK(select(float3(1), float3(2), less) == float3(2, 1, 1));
    CHECK(select(1, 2, one > 0) == 2 && select(uint3(1), 5, less).x == 5);

    packed_float3 packed = v.xyz;
    packed.y = 0;
    packed *= 2;
    vector_float3 unpacked = packed + float3(1);
    CHECK(unpacked == float3(9, 1, 27));
    CHECK(sizeof(packed_float3) == 12 && sizeof(float3) == 16 && sizeof(half2) == 4);

    float2x2 m = float2x2(one, 2, 3, 4);
    CHECK(m * float2(1, 1) == float2(4, 6) && float2(1, 1) * m == float2(3, 7));
    CHECK((m * m)[1] == float2(15, 22) && determinant(m) == -2 && transpose(m)[0][1] == 3);
    float2 row = float2(1, 0);
    row *= m;
    m *= 2;
    m.columns[0].y += float2x2(5)[1][1] + float2x2(5)[0][1];
    CHECK(row == float2(1, 3) && m[0] == float2(2, 9));
    float3x2 wide = {{1, 2}, {3, 4}, {5, 6}};
    CHECK(wide * float3(one) == float2(9, 12) && (wide * transpose(wide))[0] == float2(35, 44));
    CHECK(half2x2(m - m * 0.5)[1] == half2(3, 4));
}
