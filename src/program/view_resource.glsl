layout(std430, binding = SLOT) readonly buffer Words { uint words[]; };
uniform vec2 pixels;
uniform ivec4 extent;
uniform vec2 range;
out vec4 color;

uint unsignedAt(uint offset, int bits) {
    return bitfieldExtract(words[offset / 4u], int(offset % 4u) * 8, bits);
}

int signedAt(uint offset, int bits) {
    return bitfieldExtract(int(words[offset / 4u]), int(offset % 4u) * 8, bits);
}

float realAt(uint offset, int bits) {
    return bits == 32 ? uintBitsToFloat(words[offset / 4u]) : unpackHalf2x16(unsignedAt(offset, 16)).x;
}

// Columns and rows for this many cells, about as wide against their height as the picture is.
ivec2 gridOf(int cells) {
    int columns = clamp(int(ceil(sqrt(float(cells) * pixels.x / pixels.y) - 0.001)), 1, cells);
    return ivec2(columns, (cells + columns - 1) / columns);
}

void main() {
    bool isList = extent.y == 1 && extent.z == 1;
    ivec2 slice = isList ? gridOf(extent.x) : extent.xy;
    ivec2 slices = gridOf(extent.z);
    ivec2 whole = slice * slices;
    ivec2 place = clamp(ivec2(gl_FragCoord.xy * (vec2(whole) / pixels)), ivec2(0), whole - 1);
    if (isTopRowFirst || isList) place.y = whole.y - 1 - place.y;
    ivec2 which = place / slice;
    place %= slice;
    int element = ((which.y * slices.x + which.x) * slice.y + place.y) * slice.x + place.x;
    color = vec4(0, 0, 0, 1);
    if (element >= extent.x * extent.y * extent.z) return;
    uint start = uint(element) * elementBytes;
    color = vec4(NUMBERS);
    color.rgb = (color.rgb - range.x) / (range.y - range.x);
}
