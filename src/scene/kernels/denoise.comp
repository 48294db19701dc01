// One pass of an edge-avoiding à-trous filter (Dammertz et al., 2010), whose tolerance follows each pixel's measured
// variance (Schied et al., 2017). It smooths the light with the albedo divided out, so colours and lines stay sharp.
// It has no memory and no random numbers: what is still in the scene is still in a video.

layout(binding = 22) writeonly buffer Smoothed { Filtered smoothed[]; };

// How many variances apart two pixels' light may be, and what that is multiplied by as the taps' spacing doubles.
const float lightTolerance = 6.0;
const float toleranceGrowth = 0.8;
// How fast a tap's weight falls with each kind of difference.
const float normalSharpness = 45.0;
const float albedoSharpness = 60.0;
const float depthSharpness = 8.0;
const float spaceSharpness = 0.4;
// How much a tap's own variance widens the tolerance, and lowers its weight.
const float tapVarianceShare = 1.0;
const float noisePenalty = 0.1;
// The weight of each neighbour's variance, beside 2 for the pixel's own, and the share that a pass leaves as it was.
const float varianceBlur = 0.3;
const float varianceKept = 0.01;
// For smoothing the guides: how many variances apart they may be, and how fast a weight falls with distance.
const float guideTolerance = 1.0;
const float guideSpaceSharpness = 0.3;
// How many times brighter than its brightest neighbour a noisy pixel may be.
const float outlierRatio = 1.1;

bool isHeld(const ivec2 pixel) {
    return pixel.x >= 0 && pixel.x < pictureSize.x && pixel.y >= heldRows.x && pixel.y < heldRows.y;
}

float lightOf(const FilmPixel sums) { return brightnessOf(vec4(sums.light.rgb, sums.albedo.a)) / float(endSample); }

// Of a mean, from the mean of the squares. One sample has no spread to measure.
float varianceOf(const float squares, const float squareOfMean) {
    return endSample > 1u ? max(squares - squareOfMean, 0.0) / float(endSample - 1u) : squareOfMean;
}

// But with the albedo itself, and the variance of both guides together.
Guides guidesOf(const FilmPixel sums) {
    vec4 normal = sums.normal / float(endSample);
    vec3 albedo = sums.albedo.rgb / float(endSample);
    float squares = (sums.albedoSquares + sums.hits) / float(endSample);
    float noise = endSample > 1u ? varianceOf(squares, dot(albedo, albedo) + dot(normal.xyz, normal.xyz)) : 0.0;
    return Guides(normal, vec4(albedo, noise));
}

// Where the lens or motion blurs an edge, the guides are noisy too, so they are smoothed first. A pixel that one sample
// has made far brighter than all its neighbours is dimmed, or the later passes would spread it into a blotch.
Filtered measured(const ivec2 pixel) {
    FilmPixel sums = film[filmIndex(pixel)];
    Guides own = guidesOf(sums);
    Guides sum = Guides(vec4(0.0), vec4(0.0));
    float total = 0.0;
    float brightest = 0.0;
    for (int tap = 0; tap < 25; ++tap) {
        ivec2 offset = ivec2(tap % 5, tap / 5) - 2;
        if (!isHeld(pixel + offset)) continue;
        FilmPixel other = film[filmIndex(pixel + offset)];
        Guides there = guidesOf(other);
        vec3 turn = there.normal.xyz - own.normal.xyz;
        vec3 tint = there.albedo.rgb - own.albedo.rgb;
        int away = offset.x * offset.x + offset.y * offset.y;
        float noise = guideTolerance * (own.albedo.a + min(own.albedo.a, there.albedo.a));
        float distance = guideSpaceSharpness * float(away) + (dot(turn, turn) + dot(tint, tint)) / (noise + 1e-12);
        float weight = distance < 10.0 ? exp(-distance) : 0.0;
        sum.normal += there.normal * weight;
        sum.albedo += vec4(there.albedo.rgb, min(other.light.a / float(endSample), 1.0)) * weight;
        total += weight;
        if (away == 1 || away == 2) brightest = max(brightest, lightOf(other));
    }
    vec3 albedo = sum.albedo.rgb / total;
    guides[heldIndex(pixel)] = Guides(sum.normal / total, vec4(sqrt(albedo), sum.albedo.a / total));

    float light = lightOf(sums);
    float variance = varianceOf(sums.squares / float(endSample), light * light);
    float kept = min(max(outlierRatio * brightest, light - sqrt(variance)) / max(light, 1e-20), 1.0);
    vec4 mean = vec4(sums.light.rgb, sums.albedo.a) * (kept / float(endSample));
    vec3 demodulator = demodulatorOf(albedo);
    float scale = (mean.a > 0.0 ? 1.0 : brightnessOf(vec4(demodulator, 0.0))) / max(kept, 1e-6);
    return Filtered(vec4(mean.rgb / demodulator, mean.a), variance / (scale * scale));
}

float varianceAround(const ivec2 pixel) {
    vec2 sum = vec2(0.0);
    for (int tap = 0; tap < 9; ++tap) {
        ivec2 offset = ivec2(tap % 3, tap / 3) - 1;
        if (isHeld(pixel + offset))
            sum += vec2(filtered[heldIndex(pixel + offset)].variance, 1.0) * (tap == 4 ? 2.0 : varianceBlur);
    }
    return sum.x / sum.y;
}

Filtered smoothedAt(const ivec2 pixel) {
    Guides own = guides[heldIndex(pixel)];
    vec4 signal = filtered[heldIndex(pixel)].signal;
    float variance = varianceAround(pixel);
    float tolerance = lightTolerance * pow(float(tapSpacing), log2(toleranceGrowth));

    Filtered sum = Filtered(vec4(0.0), 0.0);
    float total = 0.0;
    for (int tap = 0; tap < 25; ++tap) {
        ivec2 offset = ivec2(tap % 5, tap / 5) - 2;
        ivec2 other = pixel + offset * tapSpacing;
        if (!isHeld(other)) continue;
        Filtered there = filtered[heldIndex(other)];
        vec4 turn = guides[heldIndex(other)].normal - own.normal;
        vec3 tint = guides[heldIndex(other)].albedo.rgb - own.albedo.rgb;
        vec4 change = there.signal - signal;
        float noise = tolerance * (variance + tapVarianceShare * there.variance);
        float distance = spaceSharpness * float(offset.x * offset.x + offset.y * offset.y) +
                         normalSharpness * dot(turn.xyz, turn.xyz) + albedoSharpness * dot(tint, tint) +
                         depthSharpness * abs(turn.w) / (abs(own.normal.w) + 1e-20) +
                         brightnessOf(change * change) / (noise + 1e-12);
        float weight = exp(-min(distance, 60.0)) / (1.0 + noisePenalty * sqrt(there.variance));
        sum.signal += there.signal * weight;
        sum.variance += there.variance * weight * weight;
        total += weight;
    }
    return Filtered(sum.signal / total, mix(sum.variance / (total * total), variance, varianceKept));
}

void main() {
    ivec2 pixel;
    if (findPixel(pixel)) smoothed[heldIndex(pixel)] = tapSpacing == 0 ? measured(pixel) : smoothedAt(pixel);
}
