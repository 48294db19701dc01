RESULTS(uint);

void main() {
    uint i = INDEX;
    CHECK(i == gl_WorkGroupID.x * 64u + gl_LocalInvocationIndex && gl_LocalInvocationID == uvec3(i % 64u, 0, 0));
    CHECK(gl_NumWorkGroups == uvec3(2, 1, 1));
    uvec4 neighbours = uvec4(subgroupQuadSwapHorizontal(i), subgroupQuadSwapVertical(i), subgroupQuadSwapDiagonal(i),
                             subgroupQuadBroadcast(i, 2u));
    CHECK(neighbours == uvec4(i ^ 1u, i ^ 2u, i ^ 3u, i & ~3u | 2u));
    bvec3 votes = bvec3(subgroupAny(i % 4u == 3u), subgroupAll(i % 4u == 3u), subgroupAll(i < 128u));
    CHECK(votes == bvec3(true, false, true));
    if (i % 4u == 1u) {
        // Only the lanes in here take part.
        bool isElected = subgroupElect();
        votes = bvec3(subgroupAll(i % 4u == 1u), subgroupAny(i % 4u == 0u), subgroupAny(isElected));
        CHECK(votes == bvec3(true, false, true));
    }
    REPORT;
}
