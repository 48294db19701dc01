// What the path tracer's kernels share. As kiln::scene::PathTracer::Settings.
layout(binding = 10) uniform PathSettings {
    Look look;
    vec3 environmentTint;
    // In turns.
    float environmentRotation;
    ivec2 environmentSize;
    // Of its distribution.
    ivec2 environmentCells;
    ivec2 pictureSize;
    // From the bottom: the first to work on, and the one past the last.
    ivec2 rows;
    // The same, of those that the denoiser's buffers hold.
    ivec2 heldRows;
    uint firstSample;
    uint endSample;
    uint sequenceBits;
    // The film is a ring of this many.
    int filmRows;
    uint lightCount;
    // How much the environment is worth sampling, as importanceOf() has it for a light.
    float environmentImportance;
    float lensRadius;
    float focusDistance;
    // How near to a surface a ray stops.
    float nearEnough;
    // The most that a path may bring by way of two rough bounces, in a pixel's first sample.
    float indirectLimit;
    // What the environment makes of a white floor.
    float environmentOnGround;
    // Between the denoiser's taps, or 0 when it has not begun.
    int tapSpacing;
    // 0 for the colours, or else one more than a kiln::Guide.
    uint layer;
};

// Sums over a pixel's samples.
struct FilmPixel {
    // With the share that is not background.
    vec4 light;
    // With the shadow on a transparent ground.
    vec4 albedo;
    // With the depth.
    vec4 normal;
    float hits;
    // Of brightnessOf() each sample.
    float squares;
    float albedoSquares;
};

layout(binding = 16) buffer Film { FilmPixel film[]; };

// What the denoiser's last pass has left.
struct Filtered {
    // Light, with the shadow on a transparent ground.
    vec4 signal;
    float variance;
};

layout(binding = 21) readonly buffer LastPass { Filtered filtered[]; };

// What tells the denoiser where edges are.
struct Guides {
    // With the depth.
    vec4 normal;
    // Its square root, with the share of the pixel that is not background.
    vec4 albedo;
};

layout(binding = 25) buffer HeldGuides { Guides guides[]; };

int filmIndex(const ivec2 pixel) { return pixel.y % filmRows * pictureSize.x + pixel.x; }
int heldIndex(const ivec2 pixel) { return (pixel.y - heldRows.x) * pictureSize.x + pixel.x; }

// Of light, with a shadow.
float brightnessOf(const vec4 signal) { return dot(signal, vec4(0.2126, 0.7152, 0.0722, 1.0)); }

// The denoiser smooths the light that falls on a surface, which is the light that leaves it over this.
vec3 demodulatorOf(const vec3 albedo) { return albedo + 0.15; }

// False outside `rows`.
bool findPixel(out ivec2 pixel) {
    uint lane = gl_LocalInvocationIndex;
    pixel = ivec2(0, rows.x) + ivec2(workGroupId()) * 8 + ivec2(lane & 7u, lane >> 3);
    return pixel.x < pictureSize.x && pixel.y < rows.y;
}
