// Draws the two triangles of the frame as a rasteriser would: the vertex shader runs at the corners, and each varying
// is the sum of its corners' values, weighted by where this pixel lies.

void kiln_runCorner(int corner) {
    isf_FragNormCoord = vec2(corner % 2, corner / 2);
    isf_vertShaderInit();
    main_vertex();
}

vec3 kiln_weights(vec3 a, vec3 b, vec3 c, vec3 pixel) {
    return vec3(dot(cross(b, c), pixel), dot(cross(c, a), pixel), dot(cross(a, b), pixel)) / dot(cross(a, b), c);
}

void main() {
    vec3 corners[4];
    for (int i = 0; i < 4; ++i) {
        kiln_runCorner(i);
        corners[i] = kiln_Position.xyw;
    }
    vec3 pixel = vec3(gl_FragCoord.xy / kiln_size * 2.0 - 1.0, 1.0);
    vec4 lower = vec4(kiln_weights(corners[0], corners[1], corners[2], pixel), 0.0);
    vec4 upper = vec4(0.0, kiln_weights(corners[1], corners[2], corners[3], pixel));
    vec4 weights = all(greaterThanEqual(lower, vec4(0.0))) ? lower : upper;
    bool isInside = all(greaterThanEqual(weights, vec4(-1e-6)));
    weights /= dot(weights, vec4(1.0));

    for (int i = 0; i < 4; ++i) {
        kiln_runCorner(i);
        kiln_addVaryings(weights[i]);
    }
    isf_FragNormCoord = weights.yz + weights.w;
    kiln_main();
    kiln_output = isInside ? kiln_FragColor : vec4(0.0);
}
