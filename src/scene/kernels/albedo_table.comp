// Fills the table of microfacet.glsl.

const uint albedoSamples = 512u;

float escapingShare(const vec3 outgoing, const vec3 facet, const float eta) {
    return mix(float(refract(-outgoing, facet, 1.0 / eta).z < 0.0), float(reflect(-outgoing, facet).z > 0.0),
               fresnel(dot(outgoing, facet), eta));
}

void main() {
    int index = int(gl_GlobalInvocationID.x);
    ivec3 size = albedoTableSize;
    vec3 place = vec3(index % size.x, index / size.x % size.y, index / (size.x * size.y)) / vec3(size - 1);
    float cosine = max(place.x * place.x, 1e-4);
    vec3 outgoing = vec3(sqrt(1.0 - cosine * cosine), 0.0, cosine);
    float alpha = max(place.y * place.y, leastAlpha);
    float ior = mix(indexRange.x, indexRange.y, place.z * place.z);

    vec4 sum = vec4(0.0);
    for (uint number = 0u; number < albedoSamples; ++number) {
        vec2 random = vec2((float(number) + 0.5) / float(albedoSamples), float(bitfieldReverse(number)) / 4294967296.0);
        vec3 facet = visibleFacet(outgoing, alpha, random);
        vec3 reflected = reflect(-outgoing, facet);
        float mirrored = reflected.z > 0.0 ? unshadowedShare(outgoing, reflected, alpha) : 0.0;
        sum += vec4(mirrored, mirrored * fresnel(dot(outgoing, facet), ior),
                    escapingShare(outgoing, facet, ior), escapingShare(outgoing, facet, 1.0 / ior));
    }
    albedoTable[index] = sum / float(albedoSamples);
}
