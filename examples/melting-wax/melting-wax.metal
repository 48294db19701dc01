// A shape of warm wax keeps changing its mind, and drips into a pool. Each drop plays a note as it lands.
//
// @episode 2 Melting Wax
// @length 48
// @short 24
// @still 13.1
// @teaches 2D distance fields, morphing and the smooth minimum
// @category Fragment
// @date 2026-12-18
// @tags signed distance fields, smooth minimum, morphing, sound in step with the picture
// @final Gloss and glow | Read the distance as a height, so that the wax has a rounded edge to catch the light.

// @param tempo 80 40 160 Drips to a minute; the shape changes on every fourth
// @param softness 0.17 0.02 0.3 How far the wax reaches to join other wax
// @param glow 0.6 0.0 1.5 How much light the wax throws on the wall
// @param volume 0.8 0.0 1.0 Loudness of the sound

float2 turned(float2 p, float angle) {
    return float2x2(cos(angle), -sin(angle), sin(angle), cos(angle)) * p;
}

// Each shape is a function that gives the distance to its edge: negative inside, positive outside.

constant float wedge = 2.0 * M_PI_F / 5.0;

// Fold the plane into half of one of five wedges, so that whatever is drawn there appears all the way round.
float2 folded(float2 p) {
    float angle = abs(fract(atan2(p.x, p.y) / wedge + 0.5) - 0.5) * wedge;
    return length(p) * float2(cos(angle), sin(angle));
}

float star(float2 p) {
    float2 fromTip = folded(p) - float2(0.42, 0.0);
    float2 edge = 0.2 * float2(cos(0.5 * wedge), sin(0.5 * wedge)) - float2(0.42, 0.0);
    float2 away = fromTip - edge * saturate(dot(fromTip, edge) / dot(edge, edge));
    return copysign(length(away), fromTip.x * edge.y - fromTip.y * edge.x) - 0.05;
}

float ring(float2 p) {
    return abs(length(p) - 0.29) - 0.125;
}

float flower(float2 p) {
    return min(length(folded(p) - float2(0.28, 0.0)) - 0.17, length(p) - 0.25);
}

float pentagon(float2 p) {
    float2 fromSide = turned(folded(p), 0.5 * wedge) - float2(0.27, 0.0);
    fromSide.y -= max(fromSide.y, -0.27 * tan(0.5 * wedge));
    return copysign(length(fromSide), fromSide.x) - 0.09;
}

float shape(int number, float2 p) {
    switch (number & 3) {
        case 0: return star(p);
        case 1: return flower(p);
        case 2: return ring(p);
        default: return pentagon(p);
    }
}

// Halfway between two distances is a shape halfway between the two shapes.
float morphing(float2 p, float bars) {
    int bar = int(floor(bars));
    p = turned(p, 0.3 * sin(0.5 * M_PI_F * bars));
    return mix(shape(bar, p), shape(bar + 1, p), smoothstep(0.6, 1.0, fract(bars)));
}

// The nearer of two shapes, with a fillet of this width where they meet.
float melt(float a, float b, float width) {
    float overlap = max(width - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / (4.0 * width);
}

constant float poolLevel = -0.72;
constant int dripsInBar = 4;
constant float dripsToFall = 3.0;

// Where a drip falls, from left to right.
float lane(int drip) {
    const float lanes[8] = {-0.20, 0.12, -0.04, 0.22, -0.14, 0.04, 0.18, -0.24};
    return lanes[drip & 7];
}

// The shape, the drips that leave it, and the pool that they land in. Drip n lands when `drips` reaches n.
float wax(float2 p, float bars, float softness) {
    float drips = bars * float(dripsInBar);
    float pool = p.y - poolLevel + 0.012 * sin(3.0 * p.x + M_PI_F * bars);
    float d = morphing(p - float2(0.0, 0.34), bars);
    for (int drip = int(floor(drips)) - 2; drip <= int(floor(drips)) + 3; drip++) {
        float since = drips - float(drip);
        float fallen = 1.0 + since / dripsToFall;
        float2 centre = float2(lane(drip), mix(0.16, poolLevel, fallen * fallen * fallen));
        float radius = mix(-softness, 0.045 + 0.015 * float(drip & 1), smoothstep(0.0, 0.4, fallen));
        d = melt(d, length((p - centre) * float2(1.0, 0.85)) - radius, softness);

        float reach = abs(p.x - centre.x) - 0.3 * since;
        float ripple = smoothstep(0.0, 0.5, since) * (1.0 - smoothstep(0.5, 3.0, since));
        pool -= 0.022 * ripple * cos(14.0 * reach) * exp(-16.0 * reach * reach);
    }

    // Further out, bubbles of wax rise from the pool and thin away to nothing.
    for (int bubble = 0; bubble < 8; bubble++) {
        float age = fract(bars / (3.0 + 0.25 * float(bubble)) + 0.38 * float(bubble));
        float x = (bubble % 2 == 0 ? 1.0 : -1.0) * (0.75 + 0.11 * float(bubble)) + 0.1 * sin(7.0 * age + float(bubble));
        float radius = mix(0.17 - 0.012 * float(bubble), -0.05, age * age);
        float gone = 2.0 * (smoothstep(0.85, 1.0, age) + (1.0 - smoothstep(0.0, 0.06, age)));
        pool = melt(pool, distance(p, float2(x, mix(-1.1, 0.9, age))) - radius + gone, 1.5 * softness);
    }
    return melt(d, pool, softness);
}

// Gold at the top, cooling through coral to violet in the pool.
float3 waxColor(float height) {
    float3 color = mix(float3(0.45, 0.13, 0.62), float3(1.0, 0.27, 0.42), smoothstep(-1.05, -0.3, height));
    return mix(color, float3(1.0, 0.76, 0.28), smoothstep(-0.15, 0.75, height));
}

float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {
    float pixel = 2.0 / min(u.resolution.x, u.resolution.y);
    float2 point = (uv - 0.5) * u.resolution * pixel;
    float bars = u.time * p.tempo / 240.0;
    float d = wax(point, bars, p.softness);
    float3 tint = waxColor(point.y);

    // The wall: a glow, and faint contours of the distance that drift outward in time with the drips.
    float outside = max(d, 0.0);
    float contour = 1.0 - smoothstep(0.0, 1.5 * pixel, abs(fract(8.0 * d - 2.0 * bars) - 0.5) / 8.0 - 0.001);
    float3 wall = mix(float3(0.10, 0.04, 0.17), float3(0.03, 0.03, 0.10), uv.y);
    wall += p.glow * tint * (0.45 * exp(-9.0 * outside) + (0.2 + 0.3 * contour) * exp(-2.2 * outside));

    // The wax: steep at its edge and flat further in. The slope is measured widely, which rounds off its creases.
    const float2 e = float2(0.025, 0.0);
    float2 outward = float2(wax(point + e.xy, bars, p.softness) - wax(point - e.xy, bars, p.softness),
                            wax(point + e.yx, bars, p.softness) - wax(point - e.yx, bars, p.softness)) / (2.0 * e.x);
    float rim = saturate(1.0 + d / 0.11);
    float3 normal = normalize(float3(1.8 * outward * rim * rim, 1.0));
    float3 body = tint * (0.72 + 0.36 * dot(normal, normalize(float3(-0.4, 0.6, 0.7))));
    body += 0.7 * pow(saturate(dot(normal, normalize(float3(-0.35, 0.5, 0.8)))), 40.0);
    body += float3(0.5, 0.2, 0.45) * pow(saturate(dot(normal.xy, float2(0.55, -0.85))), 3.0);

    return float4(mix(body, wall, smoothstep(-pixel, pixel, d)), 1.0);
}

// The sound keeps the picture's clock: a chord for each shape, and a wooden note for each drip.

constant float tau = 2.0 * M_PI_F;

// MIDI notes: A minor 9, F major 9, C major 9 and G major 6/9, with the bass first.
constant int chords[4][5] = {{45, 60, 64, 67, 71}, {41, 60, 64, 67, 69}, {48, 59, 62, 64, 67}, {43, 59, 62, 64, 69}};

float pitch(int bar, int voice) {
    return 440.0 * exp2(float(chords[bar & 3][voice] - 69) / 12.0);
}

// A marimba bar: its overtone is two octaves up, and short. The note slides up into tune like a drop of water.
float mallet(float frequency, float age) {
    float phase = tau * frequency * (age + 0.004 * exp(-60.0 * age));
    float tone = sin(phase) * exp(-3.2 * age) + 0.3 * sin(4.0 * phase) * exp(-22.0 * age);
    return tone * smoothstep(0.0, 0.003, age);
}

// Drips further to the right are higher, and are heard on that side. Each has two echoes.
float2 drops(float t, float dripSeconds) {
    float2 sum = 0.0;
    int now = int(floor(t / dripSeconds));
    for (int drip = max(now - 5, 0); drip <= now; drip++) {
        float frequency = 2.0 * pitch(drip / dripsInBar, 1 + int(8.0 * (lane(drip) + 0.25)));
        float2 pan = 0.5 + float2(-1.6, 1.6) * lane(drip);
        float age = t - float(drip) * dripSeconds;
        float fade = 1.0 - smoothstep(5.0, 6.0, age / dripSeconds);
        for (int echo = 0; echo < 3 && age >= 0.0; echo++) {
            sum += fade * pan * mallet(frequency, age);
            pan = 0.4 * pan.yx;
            age -= 0.75 * dripSeconds;
        }
    }
    return sum;
}

float2 chord(int bar, float t) {
    float bass = tau * pitch(bar, 0) * t;
    float2 sum = 1.6 * sin(bass) + 0.4 * sin(2.0 * bass);
    for (int voice = 1; voice < 5; voice++) {
        float2 phase = tau * (pitch(bar, voice) + float2(0.3, -0.3) * sin(float(voice))) * t;
        sum += 0.45 * sin(phase + 0.4 * sin(phase));
    }
    return sum;
}

float2 sound(float t, constant Params& p) {
    float bars = t * p.tempo / 240.0;
    int bar = int(floor(bars));
    float turn = 0.25 * tau * smoothstep(0.8, 1.0, fract(bars));
    float2 mixed = 0.075 * smoothstep(0.0, 2.0, t) * (cos(turn) * chord(bar, t) + sin(turn) * chord(bar + 1, t));
    return p.volume * tanh(mixed + 0.42 * drops(t, 60.0 / p.tempo));
}
