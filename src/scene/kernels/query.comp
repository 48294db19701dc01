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
float crossing(vec3 inside, vec3 toOutside) {
    float share = 0.5;
    for (float step = 0.25; step > 1e-4; step *= 0.5) share += map(inside + toOutside * share) < 0.0 ? step : -step;
    return share;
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
        samples[index] = Sample(vec3(0.0), missed, vec4(0.0), 0.0, 0u);
        return;
    }
    vec3 p = probe.point + probe.toward * along;
    Surface surface = surfaceAt(p);
    samples[index] = Sample(gradientAt(p, probe.width + probe.growth * along), question == askSurface ? map(p) : along,
                            surface.color, surface.metalness, finishes[surface.record].node);
}

void main() {
    if (!beginWork()) return;
    uint probe = workGroupId().x * 64u + gl_LocalInvocationIndex;
    if (probe < probeCount) answer(probe);
    endWork();
}
