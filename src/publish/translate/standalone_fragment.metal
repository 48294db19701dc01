
fragment float4 rk_fragment(RKVertex in [[stage_in]], constant Uniforms& u [[buffer(0)]],
                            constant Params& p [[buffer(1)]]) {
    float2 uv = float2(in.position.x, u.resolution.y - in.position.y) / u.resolution;
    return ::shade(uvARGUMENTS);
}
