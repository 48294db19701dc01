
// ---- Entry points --------------------------------------------------------------------------------------------------

struct RKVertex {
    float4 position [[position]];
};

// One triangle that covers the screen.
vertex RKVertex rk_vertex(uint index [[vertex_id]]) {
    return {float4(index == 1 ? 3.0 : -1.0, index == 2 ? 3.0 : -1.0, 0.0, 1.0)};
}
