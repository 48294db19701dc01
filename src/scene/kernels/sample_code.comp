// Puts the value of a user's function in place of its number, which follows each point.

layout(binding = 12) buffer Samples { vec4 samples[]; };

void main() {
    if (!beginWork()) return;
    vec4 asked = samples[gl_GlobalInvocationID.x];
    samples[gl_GlobalInvocationID.x].w = codeValue(uint(asked.w), asked.xyz);
    endWork();
}
