// Faces are +X, -X, +Y, -Y, +Z, -Z, turned as in the Vulkan specification's table of cube map face selection.

int faceOf(const vec3 direction) {
    vec3 size = abs(direction);
    int axis = size.z >= max(size.x, size.y) ? 2 : size.y >= size.x ? 1 : 0;
    return axis * 2 + (direction[axis] < 0.0 ? 1 : 0);
}

// Across the face, down it, and out through it.
vec3 faceFromCube(const int face, const vec3 v) {
    float side = (face & 1) == 0 ? 1.0 : -1.0;
    vec3 x = vec3(-side * v.z, -v.y, side * v.x);
    vec3 y = vec3(v.x, side * v.z, side * v.y);
    vec3 z = vec3(side * v.x, -v.y, side * v.z);
    return face < 2 ? x : face < 4 ? y : z;
}

vec3 cubeFromFace(const int face, const vec2 p) {
    float side = (face & 1) == 0 ? 1.0 : -1.0;
    vec3 x = vec3(side, -p.y, -side * p.x);
    vec3 y = vec3(p.x, side, side * p.y);
    vec3 z = vec3(side * p.x, -p.y, side);
    return face < 2 ? x : face < 4 ? y : z;
}

vec2 placeOnFace(const int face, const vec3 direction) {
    vec3 v = faceFromCube(face, direction);
    return v.xy * (0.5 / v.z) + 0.5;
}

// The column, row and face.
ivec3 nearestCubeTexel(const vec3 direction, const int size) {
    int face = faceOf(direction);
    return ivec3(clamp(ivec2(placeOnFace(face, direction) * float(size)), 0, size - 1), face);
}

// Filtering is seamless: a texel beyond the edge comes from the next face.
vec4 seamlessTexel(const int image, const Level level, const int face, const ivec2 place) {
    int size = level.size.x;
    ivec3 p = ivec3(place, face);
    if (max(uint(p.x), uint(p.y)) >= uint(size)) {
        // Barely beyond, so that the projection does not shift it along the edge.
        vec2 beyond = clamp((vec2(place) + 0.5) * (2.0 / float(size)) - 1.0, -1.00001, 1.00001);
        p = nearestCubeTexel(cubeFromFace(face, beyond), size);
    }
    return rawTexel(image, level, p.x, p.y, p.z);
}

Square cubeSquare(const int image, const Level level, const vec3 direction) {
    int face = faceOf(direction);
    vec2 place = placeOnFace(face, direction);
    vec2 among = vec2(amongTexels(place.x, level.size.x), amongTexels(place.y, level.size.x));
    ivec2 low = ivec2(floor(among));
    return Square(seamlessTexel(image, level, face, low + ivec2(0, 1)), seamlessTexel(image, level, face, low + 1),
                  seamlessTexel(image, level, face, low + ivec2(1, 0)), seamlessTexel(image, level, face, low),
                  fract(among));
}

vec4 filterCube(const int image, const Level level, const vec3 direction) {
    if (stateOf(image).texelFilter != filterNearest) return blendSquare(cubeSquare(image, level, direction));
    ivec3 p = nearestCubeTexel(direction, level.size.x);
    return rawTexel(image, level, p.x, p.y, p.z);
}

float cubeLod(const int image, const vec3 direction, const vec3 alongX, const vec3 alongY) {
    int face = faceOf(direction);
    vec3 v = faceFromCube(face, direction), dx = faceFromCube(face, alongX), dy = faceFromCube(face, alongY);
    float scale = 0.5 * float(levelSize(image, 0).x) / (v.z * v.z);
    vec2 x = (dx.xy * v.z - v.xy * dx.z) * scale, y = (dy.xy * v.z - v.xy * dy.z) * scale;
    return 0.5 * log2(max(dot(x, x), dot(y, y)));
}

vec4 gatherCube(const int image, const vec3 direction, const int channel, const ivec3 offset) {
    return normalised(image, channelOf(cubeSquare(image, levelOf(image, 0), direction), channel));
}
