// GGX microfacets, in a frame whose Z is the normal. `alpha` is the roughness squared, and `eta` the index of
// refraction beyond the surface over that before it.

const float halfTurn = 3.14159265;
// A mirror is a very narrow lobe, so that every lobe is handled alike.
const float leastAlpha = 0.001;

vec2 onCircle(const float turns) { return vec2(cos(2.0 * halfTurn * turns), sin(2.0 * halfTurn * turns)); }

float luminance(const vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

// Its Z is `normal` (Duff et al., 2017).
mat3 frameAround(const vec3 normal) {
    float side = normal.z < 0.0 ? -1.0 : 1.0;
    float a = -1.0 / (side + normal.z);
    float b = normal.x * normal.y * a;
    return mat3(1.0 + side * normal.x * normal.x * a, side * b, -side * normal.x,
                b, side + normal.y * normal.y * a, -normal.y, normal);
}

float fresnel(const float cosine, const float eta) {
    float squared = eta * eta - 1.0 + cosine * cosine;
    if (squared <= 0.0) return 1.0;
    float root = sqrt(squared);
    vec2 amplitudes = vec2(cosine - root, eta * eta * cosine - root) / vec2(cosine + root, eta * eta * cosine + root);
    return 0.5 * dot(amplitudes, amplitudes);
}

float smithLambda(const vec3 w, const float alpha) {
    return 0.5 * sqrt(1.0 + alpha * alpha * dot(w.xy, w.xy) / max(w.z * w.z, 1e-14)) - 0.5;
}

// Of the facets that show from `outgoing`, the share that show from `incoming` too.
float unshadowedShare(const vec3 outgoing, const vec3 incoming, const float alpha) {
    float masking = 1.0 + smithLambda(outgoing, alpha);
    return masking / (masking + smithLambda(incoming, alpha));
}

// The density of visibleFacet(), over the cosine between the facet and `outgoing`.
float facetDensity(const vec3 outgoing, const vec3 facet, const float alpha) {
    float spread = alpha * facet.z * facet.z + dot(facet.xy, facet.xy) / alpha;
    return 1.0 / (halfTurn * spread * spread * (1.0 + smithLambda(outgoing, alpha)) * outgoing.z);
}

// By spherical caps (Dupuy and Benyoub, 2023).
vec3 visibleFacet(const vec3 outgoing, const float alpha, const vec2 random) {
    vec3 stretched = normalize(vec3(outgoing.xy * alpha, outgoing.z));
    float z = (1.0 - random.x) * (1.0 + stretched.z) - stretched.z;
    vec3 sum = vec3(sqrt(max(1.0 - z * z, 0.0)) * onCircle(random.y), z) + stretched;
    return normalize(vec3(sum.xy * alpha, max(sum.z, 1e-9)));
}

// The light that one bounce among the facets returns from a perfect mirror, and by reflection from a dielectric. Then,
// for glass from outside and from inside, the share of bounces that lead away from the surface. The table's axes are
// the square root of the cosine, the roughness, and the square root of the index's place in its range.
const ivec3 albedoTableSize = ivec3(32, 16, 12);
const vec2 indexRange = vec2(1.001, 4.0);

layout(binding = 20) ALBEDO_ACCESS buffer AlbedoTable { vec4 albedoTable[]; };
