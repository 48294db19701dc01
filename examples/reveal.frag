// @teaches Circles in rings, a smooth union, and noise on an edge
// @length 4
//
// Drops of a picture well up in rings from the middle, and run together until it is whole.
//
//     kiln render examples/reveal.frag --input uPicture=photo.jpg -o reveal.mov
precision highp float;

// @param progress @progress 0 1 From hidden to whole
// @param rings 4 1 8 Rings of drops round the first
// @param merge 0.09 0.001 0.3 How far apart two drops begin to join
// @param ragged 0.05 0 0.15 How much noise bends the edge
uniform float progress;
uniform int rings;
uniform float merge;
uniform float ragged;

uniform sampler2D uPicture;
uniform vec2 uPictureResolution;
uniform vec2 uResolution;

const float tau = 6.2831853;

// From whole numbers, so that it is the same on every device.
float chance(ivec2 cell) {
    uvec2 bits = uvec2(cell + 4096) * uvec2(0x9E3779B1u, 0x85EBCA77u);
    uint mixed = (bits.x ^ bits.y ^ bits.x >> 15) * 0x2C1B3C6Du;
    return float((mixed ^ mixed >> 13) >> 8) / 16777216.0;
}

float noise(vec2 place) {
    ivec2 cell = ivec2(floor(place));
    vec2 blend = smoothstep(0.0, 1.0, fract(place));
    return mix(mix(chance(cell), chance(cell + ivec2(1, 0)), blend.x),
               mix(chance(cell + ivec2(0, 1)), chance(cell + 1), blend.x), blend.y) - 0.5;
}

float softUnion(float a, float b) {
    float overlap = max(merge - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / (4.0 * merge);
}

// The distance to the drops, where the picture's corners are 1 from its middle.
float drops(vec2 place) {
    float spacing = 1.0 / (float(rings) + 0.5);
    float hidden = -merge - ragged;
    float nearest = 9.0;
    for (int ring = 0; ring <= rings; ++ring) {
        int count = max(ring * 6, 1);
        for (int drop = 0; drop < count; ++drop) {
            float luck = chance(ivec2(ring, drop));
            float angle = tau * (float(drop) + 0.5 * luck) / float(count);
            float birth = 0.5 * (float(ring) + luck * min(float(ring), 1.5)) / (float(rings) + 1.5);
            float age = clamp((progress - birth) / 0.5, 0.0, 1.0);
            float radius = mix(hidden, spacing + ragged, age * (2.0 - age));
            nearest = softUnion(nearest, distance(place, spacing * float(ring) * vec2(cos(angle), sin(angle))) - radius);
        }
    }
    return nearest;
}

void main() {
    vec2 fromMiddle = gl_FragCoord.xy - 0.5 * uResolution;
    float pixel = 2.0 / length(uResolution);
    vec2 place = fromMiddle * pixel;
    float roughness = noise(place * 7.0 + progress) + 0.4 * noise(place * 19.0 - progress) + 0.2 * noise(place * 53.0);
    float depth = -(drops(place) + ragged * roughness);

    // The picture covers the frame, and swells at a drop's rim as if under water.
    vec2 zoom = uResolution / uPictureResolution;
    float rim = exp(-max(depth, 0.0) * 30.0) * (1.0 - progress);
    vec2 uv = 0.5 + fromMiddle * (1.0 - 0.08 * rim) / (uPictureResolution * max(zoom.x, zoom.y));
    vec4 color = texture2D(uPicture, uv);
    gl_FragColor = vec4(color.rgb + 0.25 * rim, color.a * clamp(0.5 + depth / pixel, 0.0, 1.0));
}
