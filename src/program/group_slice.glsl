// A dispatch that is too long for one submission is cut into slices. As kiln::GroupSlice.
layout(binding = 63) uniform Slice {
    uint first;
    // 0 if the dispatch is whole.
    uint stride;
    uint groupCount;
    uint groupsAcross;
} slice;

// In the whole dispatch, counted row by row.
uint workGroupNumber() {
    if (slice.stride == 0u) return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    return (slice.first + gl_WorkGroupID.x) * slice.stride % slice.groupCount;
}

// What gl_WorkGroupID.xy would be in the whole dispatch.
uvec2 workGroupId() {
    if (slice.stride == 0u) return gl_WorkGroupID.xy;
    uint number = workGroupNumber();
    return uvec2(number % slice.groupsAcross, number / slice.groupsAcross);
}
