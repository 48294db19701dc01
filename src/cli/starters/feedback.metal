// @episode 1 Smoke
// @length 20
// @still 6
// @teaches Feedback: drawing over the last frame
//
// A bright dot wanders, and what it leaves behind drifts away and fades.

// @feedback last linear
// @param fade 0.6 0.0 3.0 How fast the trail fades
// @param swirl 0.12 0.0 0.5 How fast the trail drifts

// `last` holds the picture of the frame before, in floats. It is zero at time 0.
float4 shade(float2 uv, constant Uniforms& u, constant Params& p, texture2d<float> last) {
    float2 aspect = u.resolution / min(u.resolution.x, u.resolution.y);
    float2 place = (uv - 0.5) * aspect;

    // Scaling by timeDelta keeps the look at any frame rate.
    float2 wind = sin(7.0 * place.yx + u.time * float2(0.6, -0.4)) + 2.0 * place;
    float3 before = last.sample(sampler(), uv - p.swirl * u.timeDelta * wind / aspect).rgb;

    float2 brush = float2(0.35, 0.28) * sin(u.time * float2(1.3, 1.9));
    float3 ink = 0.6 + 0.4 * cos(u.time + float3(0.0, 2.0, 4.0));
    float cover = 1.0 - smoothstep(0.03, 0.06, distance(place, brush));
    return float4(mix(before * exp(-p.fade * u.timeDelta), ink, cover), 1.0);
}
