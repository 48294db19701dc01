RESULTS(uvec4);

void main() {
    uvec3 size = gl_NumWorkGroups * gl_WorkGroupSize, place = gl_GlobalInvocationID;
    results[(place.z * size.y + place.y) * size.x + place.x] += uvec4(place, 1u);
}
