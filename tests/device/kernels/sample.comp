RESULTS(vec4);
layout(binding = 1) readonly buffer Places { vec4 places[]; };
layout(binding = 2) uniform SAMPLER source;

vec4 read(SAMPLER image, vec4 p) { return READ; }

void main() { results[INDEX] = read(source, places[INDEX]); }
