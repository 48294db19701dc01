// `within` is from the middle of the function's bounds.
float codeValue(uint number, vec3 within) {
    float measured = 0.0;
    // CHOICES
    return measured;
}

float codeDistance(uint number, vec3 p, vec4 sizes) {
    return boundedDistance(p, sizes, codeValue(number, clamp(p, -sizes.xyz, sizes.xyz)));
}
