// GLSL's mod has the sign of y, where fmod has that of x.
template <typename T, typename U> T mod(T x, U y) { return x - y * floor(x / y); }

template <typename T> T radians(T degrees) { return degrees * (M_PI_F / 180.0); }

template <typename T> T degrees(T radians) { return radians * (180.0 / M_PI_F); }

// Metal's y runs down the screen.
template <typename T> T dFdy(T value) { return -dfdy(value); }

template <typename T> T integerSign(T x) { return clamp(x, T(-1), T(1)); }

uint packHalf2x16(float2 v) { return as_type<uint>(half2(v)); }

float2 unpackHalf2x16(uint bits) { return float2(as_type<half2>(bits)); }

template <int C, int R> matrix<float, C, R> matrixCompMult(matrix<float, C, R> a, matrix<float, C, R> b) {
    for (int i = 0; i < C; i++) a[i] *= b[i];
    return a;
}

template <typename Matrix> Matrix filled(float value) {
    Matrix m = Matrix(0.0);
    for (uint i = 0; i < sizeof(m) / sizeof(m[0]); i++) m[i] = value;
    return m;
}

template <typename Matrix, typename Column, typename Row> Matrix outerProduct(Column column, Row row) {
    Matrix m = Matrix(0.0);
    for (uint i = 0; i < sizeof(m) / sizeof(m[0]); i++) m[i] = column * row[i];
    return m;
}

float2x2 inverse(float2x2 m) {
    return float2x2(m[1].y, -m[0].y, -m[1].x, m[0].x) * (1.0 / determinant(m));
}

float3x3 inverse(float3x3 m) {
    return transpose(float3x3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]))) * (1.0 / determinant(m));
}

float4x4 inverse(float4x4 m) {
    float3 a = m[0].xyz, b = m[1].xyz, c = m[2].xyz, d = m[3].xyz;
    float3 s = cross(a, b), t = cross(c, d), u = a * m[1].w - b * m[0].w, v = c * m[3].w - d * m[2].w;
    float4x4 rows = float4x4(float4(cross(b, v) + t * m[1].w, -dot(b, t)), float4(cross(v, a) - t * m[0].w, dot(a, t)),
                             float4(cross(d, u) + s * m[3].w, -dot(d, s)), float4(cross(u, c) - s * m[2].w, dot(c, s)));
    return transpose(rows) * (1.0 / determinant(m));
}

template <typename P, typename V> float4 texture(P picture, V uv, float shift = 0.0) {
    return picture.sample(uv, bias(shift));
}

template <typename P, typename V> float4 textureLod(P picture, V uv, float lod) {
    return picture.sample(uv, level(lod));
}

template <typename P> float4 textureGrad(P picture, float2 uv, float2 dx, float2 dy) {
    return picture.sample(uv, gradient2d(dx, dy));
}

template <typename P> float4 textureProj(P picture, float3 uvw) { return picture.sample(uvw.xy / uvw.z, bias(0.0)); }

template <typename P> float4 textureOffset(P picture, float2 uv, int2 offset) {
    return picture.sample(uv + float2(offset) / picture.size(), bias(0.0));
}

template <typename P> float4 textureLodOffset(P picture, float2 uv, float lod, int2 offset) {
    return picture.sample(uv + float2(offset) / picture.size(), level(lod));
}

template <typename P> int2 textureSize(P picture, int lod) { return max(int2(picture.size()) >> lod, 1); }

template <typename P> float4 texelFetch(P picture, int2 texel, int lod) {
    float2 uv = (float2(texel) + 0.5) / floor(picture.size() / float(1 << lod));
    return all(uv == saturate(uv)) ? picture.sample(uv, level(lod)) : float4(0.0);
}

template <typename P> float4 texelFetchOffset(P picture, int2 texel, int lod, int2 offset) {
    float2 uv = (float2(texel + offset) + 0.5) / floor(picture.size() / float(1 << lod));
    return all(uv == saturate(uv)) ? picture.sample(uv, level(lod)) : float4(0.0);
}
