// What twigl's geekest modes may use. A public function calls no other, since a shader may have its own of that name.

vec4 FC = gl_FragCoord;
const float PI = 3.141592653589793;
const float PI2 = 6.283185307179586;

vec3 hsv(float hue, float saturation, float value) {
    vec3 pure = clamp(abs(fract(hue + vec3(3.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
    return value * mix(vec3(1.0), pure, saturation);
}

mat2 rotate2D(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }

// Rodrigues' formula.
mat3 rotate3D(float angle, vec3 axis) {
    vec3 n = normalize(axis);
    mat3 crossing = mat3(0.0, n.z, -n.y, -n.z, 0.0, n.x, n.y, -n.x, 0.0);
    return mat3(cos(angle)) + sin(angle) * crossing + (1.0 - cos(angle)) * outerProduct(n, n);
}

float fsnoise(vec2 place) { return fract(sin(dot(place, vec2(12.9898, 78.233))) * 43758.5453); }
float fsnoiseDigits(vec2 place) { return fract(sin(dot(place, vec2(0.129898, 0.78233))) * 437.585453); }

// Simplex noise, with the hash and the gradients of McEwan, Sheets, Gustavson and Richardson's "Efficient computational
// noise in GLSL", so that pictures match.

float kiln_wrap(float x) { return x - floor(x * (1.0 / 289.0)) * 289.0; }
float kiln_hashIn(float hash, float cell, float offset) {
    float x = hash + kiln_wrap(cell) + offset;
    return kiln_wrap((x * 34.0 + 1.0) * x);
}

// What one corner adds. A straight line stands in for the gradient's inverse length.
float kiln_surflet(vec4 gradient, vec4 fromCorner, float radiusSquared) {
    float weight = max(radiusSquared - dot(fromCorner, fromCorner), 0.0);
    weight *= weight;
    return weight * weight * dot(gradient, fromCorner) * (1.79284291400159 - 0.85373472095314 * dot(gradient, gradient));
}

float snoise2D(vec2 place) {
    const float unskew = 0.211324865405187;
    vec2 cell = floor(place + dot(place, vec2(0.366025403784439)));
    vec2 within = place - cell + dot(cell, vec2(unskew));
    vec2 rank = within.x > within.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
    float sum = 0.0;
    for (float corner = 0.0; corner < 3.0; ++corner) {
        vec2 offset = step(2.0 - corner, rank);
        float hash = kiln_hashIn(kiln_hashIn(0.0, cell.y, offset.y), cell.x, offset.x);
        float along = 2.0 * fract(hash * (1.0 / 41.0)) - 1.0;
        vec4 gradient = vec4(along - floor(along + 0.5), abs(along) - 0.5, 0.0, 0.0);
        sum += kiln_surflet(gradient, vec4(within - offset + corner * unskew, 0.0, 0.0), 0.5);
    }
    return 130.0 * sum;
}

float snoise3D(vec3 place) {
    vec3 cell = floor(place + dot(place, vec3(1.0 / 3.0)));
    vec3 within = place - cell + dot(cell, vec3(1.0 / 6.0));
    vec3 beatsNext = step(within.yzx, within);
    vec3 rank = beatsNext + 1.0 - beatsNext.zxy;
    float sum = 0.0;
    for (float corner = 0.0; corner < 4.0; ++corner) {
        vec3 offset = step(3.0 - corner, rank);
        float hash = 0.0;
        for (int axis = 2; axis >= 0; --axis) hash = kiln_hashIn(hash, cell[axis], offset[axis]);
        // One of 7x7 points, folded onto an octahedron.
        vec2 point = vec2(int(hash) % 49 / 7, int(hash) % 7) * (2.0 / 7.0) + (0.5 / 7.0 - 1.0);
        float height = 1.0 - abs(point.x) - abs(point.y);
        if (height <= 0.0) point -= sign(point);
        sum += kiln_surflet(vec4(point, height, 0.0), vec4(within - offset + corner / 6.0, 0.0), 0.6);
    }
    return 42.0 * sum;
}

float snoise4D(vec4 place) {
    const float unskew = 0.138196601125011;
    vec4 cell = floor(place + dot(place, vec4(0.309016994374947451)));
    vec4 within = place - cell + dot(cell, vec4(unskew));
    vec4 rank = vec4(0.0);
    for (int a = 0; a < 4; ++a) {
        for (int b = a + 1; b < 4; ++b) rank[within[a] >= within[b] ? a : b] += 1.0;
    }
    float sum = 0.0;
    for (float corner = 0.0; corner < 5.0; ++corner) {
        vec4 offset = step(4.0 - corner, rank);
        float hash = 0.0;
        for (int axis = 3; axis >= 0; --axis) hash = kiln_hashIn(hash, cell[axis], offset[axis]);
        vec3 point = floor(fract(hash * vec3(1.0 / 294.0, 1.0 / 49.0, 1.0 / 7.0)) * 7.0) * (1.0 / 7.0) - 1.0;
        float height = 1.5 - dot(abs(point), vec3(1.0));
        if (height < 0.0) point += 1.0 - 2.0 * step(0.0, point);
        sum += kiln_surflet(vec4(point, height), within - offset + corner * unskew, 0.6);
    }
    return 49.0 * sum;
}
