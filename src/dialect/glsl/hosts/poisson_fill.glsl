// One step of a convolution pyramid that fills transparent areas smoothly, with the kernels of Farbman, Fattal and
// Lischinski's "Convolution Pyramids". It is glslViewer's algorithm for a file that has none of its own.

uniform sampler2D u_pyramidTex0;
uniform sampler2D u_pyramidTex1;
uniform bool u_pyramidUpscaling;
uniform vec2 u_resolution;

// `weights` are those of the centre and of one and two steps away. There is nothing past the edges.
vec4 convolved(sampler2D level, float pixelsInStep, vec3 weights) {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 25; ++i) {
        ivec2 steps = ivec2(i % 5, i / 5) - 2;
        vec2 place = (gl_FragCoord.xy + vec2(steps) * pixelsInStep) / u_resolution;
        float isInside = float(min(place.x, place.y) > 0.0 && max(place.x, place.y) < 1.0);
        sum += textureLod(level, place, 0.0) * isInside * weights[abs(steps.x)] * weights[abs(steps.y)];
    }
    return sum;
}

void main() {
    const vec3 betweenLevels = vec3(1.0334, 0.6836, 0.1507);
    vec4 sum = u_pyramidUpscaling ? convolved(u_pyramidTex0, 1.0, vec3(0.7753, 0.0312, 0.0)) +
                                        0.027 * convolved(u_pyramidTex1, 2.0, betweenLevels)
                                  : convolved(u_pyramidTex0, 0.5, betweenLevels);
    gl_FragColor = sum.a == 0.0 ? sum : sum / sum.a;
}
