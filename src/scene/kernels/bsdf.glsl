// How a surface scatters light: a clear coat over a mix of metal, glass, and a glossy dielectric with a diffuse body.
// A layer passes on exactly what it does not reflect, and rough lobes are scaled up by what one bounce among their
// facets loses (Turquin, 2019). Glass bounces light too often for such a factor, so there a ray that a facet sends back
// into the surface tries another. A white surface of any kind thus returns all the light that it receives.

const float coatIor = 1.5;
const float coatAlpha = 0.002;
const int mostGlassTries = 16;

// For one outgoing direction, in the frame of microfacet.glsl.
struct Bsdf {
    vec3 outgoing;
    vec3 color;
    // What each lobe is multiplied by.
    vec3 diffuse;
    vec3 metal;
    float gloss;
    float glass;
    // One over the share of the glass's facets that send a ray away from the surface.
    float tries;
    float coat;
    float eta;
    // Of the body, and of the coat.
    vec2 alphas;
    // Of sampling the diffuse lobe, an opaque reflection, the glass, and the coat.
    vec4 chances;
};

vec4 facetAlbedos(const float cosine, const float alpha, const float ior) {
    vec3 place = sqrt(vec3(cosine, alpha, (ior - indexRange.x) / (indexRange.y - indexRange.x))) * vec3(albedoTableSize - 1);
    ivec3 low = clamp(ivec3(place), ivec3(0), albedoTableSize - 2);
    vec4 sum = vec4(0.0);
    for (int corner = 0; corner < 8; ++corner) {
        ivec3 at = low + ivec3(corner & 1, corner >> 1 & 1, corner >> 2);
        vec3 weights = 1.0 - abs(place - vec3(at));
        sum += albedoTable[at.x + albedoTableSize.x * (at.y + albedoTableSize.y * at.z)] * (weights.x * weights.y * weights.z);
    }
    return sum;
}

vec3 schlick(const vec3 color, const float cosine) {
    float grazing = clamp(1.0 - cosine, 0.0, 1.0);
    return mix(color, vec3(1.0), grazing * grazing * grazing * grazing * grazing);
}

// No lobe is narrower than `blur`.
Bsdf bsdfOf(const Surface surface, const vec3 outgoing, const bool isInside, const float blur) {
    vec3 color = surface.color.rgb;
    float ior = clamp(surface.layers.y, indexRange.x, indexRange.y);
    float coat = isInside ? 0.0 : surface.layers.z;
    float specular = isInside ? 0.0 : surface.layers.w;
    vec2 alphas = max(vec2(surface.color.w * surface.color.w, coatAlpha), max(blur, leastAlpha));
    vec4 albedos = vec4(1.0, 0.0, 1.0, 1.0);
    if (specular + surface.metalness + surface.layers.x > 0.0) albedos = facetAlbedos(outgoing.z, alphas.x, ior);

    float coated = coat * fresnel(outgoing.z, coatIor);
    float metal = (1.0 - coated) * surface.metalness;
    float glass = (1.0 - coated - metal) * surface.layers.x;
    float opaque = max(1.0 - coated - metal - glass, 0.0);
    vec3 diffuse = color * opaque * (1.0 - specular * albedos.y);
    // A highlight is bright for its share of the light, so it is sampled more than that.
    vec4 chances = vec4(luminance(diffuse), metal * (0.05 + luminance(color)) + 2.0 * opaque * specular * albedos.y, glass,
                        2.0 * coated);
    return Bsdf(outgoing, color, diffuse, metal * (1.0 + color * (1.0 / albedos.x - 1.0)), opaque * specular,
                glass, 1.0 / (isInside ? albedos.w : albedos.z), coat, isInside ? 1.0 / ior : ior, alphas,
                chances / max(dot(chances, vec4(1.0)), 1e-20));
}

// The BSDF times the cosine, and the density with which sampleBsdf() gives this direction.
vec4 scattering(const Bsdf bsdf, const vec3 incoming) {
    vec3 outgoing = bsdf.outgoing;
    bool isReflected = incoming.z > 0.0;
    vec3 sum = outgoing + incoming * (isReflected ? 1.0 : bsdf.eta);
    float squared = max(dot(sum, sum), 1e-20);
    vec3 facet = sum * (sum.z < 0.0 ? -1.0 : 1.0) / sqrt(squared);
    float facing = dot(outgoing, facet);
    float density = facetDensity(outgoing, facet, bsdf.alphas.x);
    float unshadowed = unshadowedShare(outgoing, incoming, bsdf.alphas.x);
    float reflectance = fresnel(facing, bsdf.eta);
    if (!isReflected) {
        float leaving = -dot(incoming, facet);
        if (facing <= 0.0 || leaving <= 0.0) return vec4(0.0);
        density *= (1.0 - reflectance) * facing * leaving * bsdf.eta * bsdf.eta / squared;
        return density * bsdf.tries * vec4(vec3(bsdf.glass), bsdf.chances.z);
    }
    vec3 glossy = bsdf.metal * schlick(bsdf.color, facing) + bsdf.gloss * reflectance;
    vec4 glassy = vec4(vec3(bsdf.glass), bsdf.chances.z) * (reflectance * bsdf.tries);
    vec4 result = vec4(bsdf.diffuse, bsdf.chances.x) * (incoming.z / halfTurn) +
                  (vec4(glossy * unshadowed, bsdf.chances.y) + glassy) * (0.25 * density);
    if (bsdf.coat > 0.0) {
        float coated = bsdf.coat * fresnel(facing, coatIor) * unshadowedShare(outgoing, incoming, bsdf.alphas.y);
        result += vec4(vec3(coated), bsdf.chances.w) * (0.25 * facetDensity(outgoing, facet, bsdf.alphas.y));
    }
    return result;
}

// A direction, and the alpha of its lobe, which is 1 for the diffuse one. It is zero if the light is lost.
vec4 sampleBsdf(const Bsdf bsdf, const vec2 random, const float glassChoice) {
    vec3 ends = vec3(bsdf.chances.x, bsdf.chances.x + bsdf.chances.y, 1.0 - bsdf.chances.w);
    if (random.x < ends.x) {
        float squared = reused(random.x, 0.0, ends.x);
        return vec4(sqrt(squared) * onCircle(random.y), sqrt(1.0 - squared), 1.0);
    }
    bool isCoat = random.x >= ends.z;
    bool isGlass = !isCoat && random.x >= ends.y;
    vec2 part = isCoat ? vec2(ends.z, 1.0) : isGlass ? ends.yz : ends.xy;
    float alpha = isCoat ? bsdf.alphas.y : bsdf.alphas.x;
    vec3 numbers = vec3(reused(random.x, part.x, part.y), random.y, glassChoice);
    for (int left = isGlass ? mostGlassTries : 1; left > 0; --left) {
        vec3 facet = visibleFacet(bsdf.outgoing, alpha, numbers.xy);
        bool isRefracted = isGlass && numbers.z >= fresnel(dot(bsdf.outgoing, facet), bsdf.eta);
        vec3 incoming = isRefracted ? refract(-bsdf.outgoing, facet, 1.0 / bsdf.eta) : reflect(-bsdf.outgoing, facet);
        if (isRefracted ? incoming.z < 0.0 : incoming.z > 0.0) return vec4(incoming, alpha);
        uint bits = hashed(hashed(floatBitsToUint(numbers.x) + uint(left)) ^ floatBitsToUint(numbers.y));
        numbers = (vec3(uvec3(bits, bits >> 10, bits >> 20) & 1023u) + 0.5) / 1024.0;
    }
    return vec4(0.0);
}
