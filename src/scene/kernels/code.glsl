float codeDistance(uint number, vec3 p, vec4 sizes) {
    vec3 within = clamp(p, -sizes.xyz, sizes.xyz);
    float measured = 0.0;
    // CHOICES
    return boundedDistance(p, sizes, measured);
}
