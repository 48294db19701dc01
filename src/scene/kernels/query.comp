// Answers questions about the field, for picking and meshing. Layouts are as in scene/field.h.

const uint askDistance = 0u;
const uint askSigns = 1u;
const uint askSurface = 2u;
const uint askCrossing = 3u;
const uint askRay = 4u;
const int signsInRow = 9;

struct Probe {
    vec3 point;
    float width;
    vec3 toward;
    float growth;
};

struct Sample {
    vec3 gradient;
    float value;
    vec4 color;
    float metalness;
    uint node;
    float emission;
    float transmission;
};

layout(binding = 12) readonly buffer Probes { Probe probes[]; };
layout(binding = 13) writeonly buffer Samples { Sample samples[]; };
layout(binding = 14) writeonly buffer Values { float values[]; };

layout(binding = 15) uniform Question {
    vec3 latticeOrigin;
    float latticeSpacing;
    uint question;
    uint probeCount;
};

// A bit for each of a row of lattice points along X that is inside. Every row finds a point's place in the same way.
float signsOfRow(vec3 first) {
    uint signs = 0u;
    for (int index = 0; index < signsInRow; ++index) {
        precise vec3 p = latticeOrigin + (first + vec3(index, 0, 0)) * latticeSpacing;
        if (map(p) < 0.0) signs |= 1u << index;
    }
    return float(signs);
}

// The share of the way from a point inside to one outside at which the surface is.
// False position finds a flat face at once. Every other step bisects, in case the field is far from linear.
float crossing(vec3 inside, vec3 toOutside) {
    vec2 ends = vec2(0.0, 1.0);
    vec2 levels = vec2(0.0);
    float share = 0.0;
    for (int count = 0; count < 40 && ends.y - ends.x > 1e-4; ++count) {
        float level = map(inside + toOutside * share);
        float slope = (levels.y - levels.x) / (ends.y - ends.x);
        if (count > 1 && level >= 0.0 && level < 1e-4 * min(slope, length(toOutside) * extent.tightness)) return share;
        if (count == 0 || (count > 1 && level < 0.0)) {
            ends.x = share;
            levels.x = min(level, 0.0);
        } else {
            ends.y = share;
            levels.y = max(level, 0.0);
        }
        // It aims just outside, since an unsigned function is near zero everywhere inside.
        float guess = mix(ends.x, ends.y, levels.x / min(levels.x - levels.y, -1e-30)) + 3e-5;
        share = count == 0 ? 1.0 : count > 3 && (count & 1) == 0 ? 0.5 * (ends.x + ends.y) : min(guess, ends.y - 3e-5);
    }
    return 0.5 * (ends.x + ends.y);
}

void answer(const uint index) {
    Probe probe = probes[index];
    if (question <= askSigns) {
        values[index] = question == askSigns ? signsOfRow(probe.point) : map(probe.point);
        return;
    }
    float along = 0.0;
    if (question == askCrossing) along = crossing(probe.point, probe.toward);
    if (question == askRay) along = trace(Ray(probe.point, probe.toward, vec2(probe.width, probe.growth)), missed);
    if (along == missed) {
        samples[index] = Sample(vec3(0.0), missed, vec4(0.0), 0.0, 0u, 0.0, 0.0);
        return;
    }
    vec3 p = probe.point + probe.toward * along;
    Surface surface = surfaceAt(p);
    samples[index] = Sample(gradientAt(p, probe.width + probe.growth * along), question == askSurface ? map(p) : along,
                            surface.color, surface.metalness, finishes[surface.record].node, surface.glow.x,
                            surface.layers.x);
}

void main() {
    if (!beginWork()) return;
    uint probe = workGroupId().x * 64u + gl_LocalInvocationIndex;
    if (probe < probeCount) answer(probe);
    endWork();
}
