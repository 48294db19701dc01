// One pass of an edge-avoiding à-trous filter (Dammertz et al., 2010), whose tolerance follows each pixel's measured
// variance (Schied et al., 2017). It smooths the light with the albedo divided out, so colours and lines stay sharp.
// It has no memory and no random numbers: what is still in the scene is still in a video.

layout(binding = 22) writeonly buffer Smoothed { Filtered smoothed[]; };

const float lightTolerance = 4.0;
const float normalSharpness = 30.0;
const float albedoSharpness = 60.0;
const float depthSharpness = 8.0;

bool isHeld(const ivec2 pixel) {
    return pixel.x >= 0 && pixel.x < pictureSize.x && pixel.y >= heldRows.x && pixel.y < heldRows.y;
}

Filtered measured(const ivec2 pixel) {
    FilmPixel sums = film[filmIndex(pixel)];
    float count = float(endSample);
    vec4 mean = vec4(sums.light.rgb, sums.albedo.a) / count;
    vec3 demodulator = demodulatorOf(sums.albedo.rgb / count);
    float brightness = brightnessOf(mean);
    // One sample has no spread to measure.
    float variance = count > 1.0 ? max(sums.squares / count - brightness * brightness, 0.0) / (count - 1.0) : brightness * brightness;
    float scale = mean.a > 0.0 ? 1.0 : brightnessOf(vec4(demodulator, 0.0));
    return Filtered(vec4(mean.rgb / demodulator, mean.a), variance / (scale * scale));
}

float varianceAround(const ivec2 pixel) {
    vec2 sum = vec2(0.0);
    for (int tap = 0; tap < 9; ++tap) {
        ivec2 offset = ivec2(tap % 3, tap / 3) - 1;
        if (isHeld(pixel + offset))
            sum += vec2(filtered[heldIndex(pixel + offset)].variance, 1.0) * float((2 - abs(offset.x)) * (2 - abs(offset.y)));
    }
    return sum.x / sum.y;
}

Filtered smoothedAt(const ivec2 pixel) {
    float perSample = 1.0 / float(endSample);
    vec4 normal = film[filmIndex(pixel)].normal * perSample;
    vec3 albedo = sqrt(film[filmIndex(pixel)].albedo.rgb * perSample);
    vec4 signal = filtered[heldIndex(pixel)].signal;
    float variance = varianceAround(pixel);

    Filtered sum = Filtered(vec4(0.0), 0.0);
    float total = 0.0;
    for (int tap = 0; tap < 25; ++tap) {
        ivec2 offset = ivec2(tap % 5, tap / 5) - 2;
        ivec2 other = pixel + offset * tapSpacing;
        if (!isHeld(other)) continue;
        Filtered there = filtered[heldIndex(other)];
        vec4 turn = film[filmIndex(other)].normal * perSample - normal;
        vec3 tint = sqrt(film[filmIndex(other)].albedo.rgb * perSample) - albedo;
        vec4 change = there.signal - signal;
        float distance = 0.4 * float(offset.x * offset.x + offset.y * offset.y) + normalSharpness * dot(turn.xyz, turn.xyz) +
                         albedoSharpness * dot(tint, tint) + depthSharpness * abs(turn.w) / (abs(normal.w) + 1e-20) +
                         brightnessOf(change * change) / (lightTolerance * (variance + there.variance) + 1e-12);
        float weight = exp(-min(distance, 60.0));
        sum.signal += there.signal * weight;
        sum.variance += there.variance * weight * weight;
        total += weight;
    }
    return Filtered(sum.signal / total, sum.variance / (total * total));
}

void main() {
    ivec2 pixel;
    if (findPixel(pixel)) smoothed[heldIndex(pixel)] = tapSpacing == 0 ? measured(pixel) : smoothedAt(pixel);
}
