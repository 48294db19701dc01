// As kiln::PixelTile and kiln::PixelStore.
const uint storeFirstSample = 2u;
const uint storeLaterSample = 3u;
const uint storeLastSample = 4u;

layout(binding = 60) uniform Tile {
    ivec2 begin;
    ivec2 end;
    vec2 jitter;
    int firstIndex;
    int stride;
    uint store;
    uint alpha;
    float weight;
    float ceiling;
    uint kernelNumber;
} tile;

layout(binding = 61) buffer Colors { vec4 colors[]; };

// False outside the tile.
bool findTilePixel(out ivec2 pixel) {
    uint lane = gl_LocalInvocationIndex;
    pixel = (tile.begin & ~1) + ivec2(workGroupId()) * 8 + ivec2(lane & 7u, lane >> 3);
    return all(greaterThanEqual(pixel, tile.begin)) && all(lessThan(pixel, tile.end));
}

int colorIndex(const ivec2 pixel) { return tile.firstIndex + pixel.y * tile.stride + pixel.x; }

// `color` is linear and premultiplied.
void storeColor(const ivec2 pixel, vec4 color) {
    int index = colorIndex(pixel);
    if (tile.store >= storeFirstSample) color *= tile.weight;
    if (tile.store >= storeLaterSample) color += colors[index];
    if (tile.store < storeFirstSample || tile.store == storeLastSample)
        color.rgb = encodedAsSrgb(color.a > 0.0 ? color.rgb / color.a : vec3(0.0));
    colors[index] = color;
}
